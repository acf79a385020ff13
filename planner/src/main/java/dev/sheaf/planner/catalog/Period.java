package dev.sheaf.planner.catalog;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/// A unit of the calendar. Weeks start on Monday.
public enum Period {
  SECOND(ChronoUnit.SECONDS, 1, "uuuuMMddHHmmss"),
  MINUTE(ChronoUnit.MINUTES, 1, "uuuuMMddHHmm"),
  HOUR(ChronoUnit.HOURS, 1, "uuuuMMddHH"),
  DAY(ChronoUnit.DAYS, 1, "uuuuMMdd"),
  WEEK(ChronoUnit.WEEKS, 1, "uuuuMMdd"),
  MONTH(ChronoUnit.MONTHS, 1, "uuuuMM"),
  QUARTER(ChronoUnit.MONTHS, 3, "uuuuMM"),
  YEAR(ChronoUnit.YEARS, 1, "uuuu");

  /// A Monday that starts a year, from which slices of several units are counted.
  private static final LocalDateTime ORIGIN = LocalDate.of(1, 1, 1).atStartOfDay();

  private final ChronoUnit base;
  private final int multiple;
  private final DateTimeFormatter label;

  Period(ChronoUnit base, int multiple, String pattern) {
    this.base = base;
    this.multiple = multiple;
    this.label = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
  }

  public static Optional<Period> named(String name) {
    return Arrays.stream(values()).filter(unit -> unit.name().equalsIgnoreCase(name)).findFirst();
  }

  public boolean isShorterThanDay() {
    return compareTo(DAY) < 0;
  }

  /// The start of the slice of `count` units that holds `time`.
  public LocalDateTime floor(LocalDateTime time, int count) {
    long length = (long) count * multiple;
    long units = base.between(ORIGIN, time);
    if (ORIGIN.plus(units, base).isAfter(time)) {
      units--;
    }
    return ORIGIN.plus(Math.floorDiv(units, length) * length, base);
  }

  public LocalDateTime add(LocalDateTime time, long count) {
    return time.plus(count * multiple, base);
  }

  /// The digits that tell a period from the others, for a partition's name.
  public String label(LocalDateTime start) {
    return label.format(start);
  }
}
