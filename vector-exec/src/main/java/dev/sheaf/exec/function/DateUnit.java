package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Divisor;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/// The units of `date_trunc` and of intervals.
public enum DateUnit {
  MICROSECOND(1, 0),
  MILLISECOND(1000, 0),
  SECOND(Dates.SECOND, 0),
  MINUTE(Dates.MINUTE, 0),
  HOUR(Dates.HOUR, 0),
  DAY(Dates.DAY, 0),
  WEEK(7 * Dates.DAY, 0),
  MONTH(0, 1),
  QUARTER(0, 3),
  YEAR(0, 12);

  private final long micros;
  private final int months;

  @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
  private final Divisor length;

  DateUnit(long micros, int months) {
    this.micros = micros;
    this.months = months;
    this.length = Divisor.of(Math.max(micros, months));
  }

  /// Takes the singular or the plural, in any case.
  public static Optional<DateUnit> named(String name) {
    return Arrays.stream(values())
        .filter(unit -> unit.name().equalsIgnoreCase(name) || unit.plural().equalsIgnoreCase(name))
        .findFirst();
  }

  /// Like [#named], with an error if there is no such unit.
  public static DateUnit compile(String name) {
    return named(name)
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.INVALID_VALUE,
                    "%s is not a unit of time; use one of %s"
                        .formatted(
                            ValueText.describe(Value.of(name), DataType.VARCHAR),
                            Arrays.stream(values()).map(DateUnit::singular).toList())));
  }

  public String singular() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String plural() {
    return singular() + "s";
  }

  /// The start of the unit that holds a DATETIME.
  public long truncate(long time) {
    if (months > 0 || micros > Dates.DAY) {
      return truncateDate(Dates.dayOf(time)) * Dates.DAY;
    }
    return Dates.FIRST_MICROS + length.divide(time - Dates.FIRST_MICROS) * micros;
  }

  /// The start of the unit that holds a DATE. Weeks start on Monday, or with the calendar.
  public long truncateDate(long day) {
    return switch (this) {
      case WEEK -> Math.max(day - Dates.weekday(day), Dates.FIRST_DAY);
      case MONTH -> day - Dates.dayOfMonth(day) + 1;
      case QUARTER -> Dates.of(Dates.year(day), (Dates.month(day) - 1) / 3 * 3 + 1, 1);
      case YEAR -> Dates.of(Dates.year(day), 1, 1);
      default -> day;
    };
  }

  /// A DATETIME so many units later. Throws [ArithmeticException] outside the calendar.
  public long add(long time, long amount) {
    if (months == 0) {
      return Dates.requireInRange(Math.addExact(time, Math.multiplyExact(amount, micros)));
    }
    long day = Dates.addMonths(Dates.dayOf(time), Math.multiplyExact(amount, months));
    return day * Dates.DAY + Dates.timeOfDay(time);
  }

  /// The whole units from one DATETIME to another.
  long between(long from, long to) {
    if (months == 0) {
      return length.divide(to - from);
    }
    int wholeMonths = (int) ((inEqualMonths(to) - inEqualMonths(from)) / (32 * Dates.DAY));
    return length.divide(wholeMonths);
  }

  /// With time cut into slices of `count` units, one of which starts at `origin`: the start of the
  /// slice that comes so many `later` than the one that holds a DATETIME.
  long slice(long time, long count, long origin, int later) {
    if (count < 1) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE, "A slice has 1 or more " + plural() + ", not " + count);
    }
    long span = Math.multiplyExact(count, length.value());
    if (months == 0) {
      return Math.addExact(time - Math.floorMod(time - origin, span), later * span);
    }
    long day = Dates.dayOf(time);
    long originDay = Dates.dayOf(origin);
    // In a short month, a slice that would start on a missing day starts on the last.
    int startDay = Dates.dayOfMonth(originDay);
    if (startDay > 28) {
      startDay = Math.min(startDay, Dates.lengthOfMonth(Dates.year(day), Dates.month(day)));
    }
    long sinceStart =
        (Dates.dayOfMonth(day) - startDay) * Dates.DAY
            + Dates.timeOfDay(time)
            - Dates.timeOfDay(origin);
    long passed = Dates.monthNumber(day) - Dates.monthNumber(originDay) + (sinceStart >> 63);
    return MONTH.add(origin, passed - Math.floorMod(passed, span) + later * span);
  }

  /// A time on a calendar whose months all have 32 days.
  private static long inEqualMonths(long time) {
    long day = Dates.dayOf(time);
    long days = 32L * Dates.monthNumber(day) + Dates.dayOfMonth(day);
    return days * Dates.DAY + Dates.timeOfDay(time);
  }
}
