package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.TypeRange;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// A unit of the calendar by which partitions are cut and named. Weeks start on Monday, and a
/// TIMESTAMPTZ is taken in UTC.
public enum Period {
  SECOND(ChronoUnit.SECONDS, 1, "uuuuMMddHHmmss"),
  MINUTE(ChronoUnit.MINUTES, 1, "uuuuMMddHHmm"),
  HOUR(ChronoUnit.HOURS, 1, "uuuuMMddHH"),
  DAY(ChronoUnit.DAYS, 1, "uuuuMMdd"),
  WEEK(ChronoUnit.WEEKS, 1, "uuuuMMdd"),
  MONTH(ChronoUnit.MONTHS, 1, "uuuuMM"),
  QUARTER(ChronoUnit.MONTHS, 3, "uuuuMM"),
  YEAR(ChronoUnit.YEARS, 1, "uuuu");

  /// The most units in one partition.
  public static final int MAX_COUNT = 1_000_000;

  /// A Monday that starts a year, from which slices of several units are counted.
  private static final LocalDateTime ORIGIN = LocalDate.of(1, 1, 1).atStartOfDay();

  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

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

  public static boolean isDateOrTimestamp(DataType type) {
    return type.kind() == TypeKind.DATE
        || type.kind() == TypeKind.DATETIME
        || type.kind() == TypeKind.TIMESTAMPTZ;
  }

  public boolean isShorterThanDay() {
    return compareTo(DAY) < 0;
  }

  /// The slice of `count` units that holds a value, as far as it lies within the calendar.
  public PartitionKeys.Between slice(Value value, int count, DataType type) {
    LocalDateTime time = toCalendar(value, type);
    long length = (long) count * multiple;
    long units = base.between(ORIGIN, time);
    if (ORIGIN.plus(units, base).isAfter(time)) {
      units--;
    }
    LocalDateTime start = ORIGIN.plus(Math.floorDiv(units, length) * length, base);
    Value end = toValue(start.plus(length, base), type);
    return new PartitionKeys.Between(
        List.of(toValue(start, type)), end.isNull() ? List.of() : List.of(end));
  }

  /// NULL if that is past the end of the calendar.
  public Value add(Value value, long count, DataType type) {
    return toValue(add(toCalendar(value, type), count), type);
  }

  LocalDateTime add(LocalDateTime time, long count) {
    return time.plus(count * multiple, base);
  }

  /// On average.
  Duration length() {
    return base.getDuration().multipliedBy(multiple);
  }

  /// The digits that tell a period from the others, for a partition's name.
  public String label(Value start, DataType type) {
    return label(toCalendar(start, type));
  }

  String label(LocalDateTime start) {
    return label.format(start);
  }

  private static LocalDateTime toCalendar(Value value, DataType type) {
    return EPOCH.plus(
        value.asLong(), type.kind() == TypeKind.DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS);
  }

  static Value toValue(LocalDateTime time, DataType type) {
    long day = time.toLocalDate().toEpochDay();
    if (day > Dates.LAST_DAY) {
      return Value.NULL;
    }
    if (day < Dates.FIRST_DAY) {
      return Value.of(TypeRange.of(type).min());
    }
    return Value.of(type.kind() == TypeKind.DATE ? day : ChronoUnit.MICROS.between(EPOCH, time));
  }
}
