package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.value.Dates;

/// The time between two times.
final class DateDifferenceFunctions {
  private static final String BETWEEN = "DATETIME, DATETIME -> BIGINT";
  private static final String IN_UNITS = "VARCHAR, DATETIME, DATETIME -> BIGINT";

  private DateDifferenceFunctions() {}

  @Scalar(
      name = "datediff",
      type = "DATE, DATE -> INT",
      risesWith = 0,
      doc = "The days from `from` to `to`, whatever the times of day.")
  static long betweenDates(long to, long from) {
    return to - from;
  }

  @Scalar(
      name = "timestampdiff",
      type = IN_UNITS,
      risesWith = 2,
      doc = "The whole units from `from` to `to`. From 31 January, a month is whole on 1 March.")
  static long between(DateUnit unit, long from, long to) {
    return unit.between(from, to);
  }

  @Scalar(
      name = "date_diff",
      type = IN_UNITS,
      risesWith = 1,
      doc = "Like `timestampdiff`, with `to` first.")
  static long difference(DateUnit unit, long to, long from) {
    return unit.between(from, to);
  }

  @Scalar(
      name = "years_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole years from `from` to `to`.")
  static long years(long to, long from) {
    return DateUnit.YEAR.between(from, to);
  }

  @Scalar(
      name = "quarters_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole quarters from `from` to `to`.")
  static long quarters(long to, long from) {
    return DateUnit.QUARTER.between(from, to);
  }

  @Scalar(
      name = "months_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole months from `from` to `to`.")
  static long months(long to, long from) {
    return DateUnit.MONTH.between(from, to);
  }

  @Scalar(
      name = "weeks_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole weeks from `from` to `to`.")
  static long weeks(long to, long from) {
    return DateUnit.WEEK.between(from, to);
  }

  @Scalar(
      name = "days_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole days from `from` to `to`.")
  static long days(long to, long from) {
    return DateUnit.DAY.between(from, to);
  }

  @Scalar(
      name = "hours_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole hours from `from` to `to`.")
  static long hours(long to, long from) {
    return DateUnit.HOUR.between(from, to);
  }

  @Scalar(
      name = "minutes_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole minutes from `from` to `to`.")
  static long minutes(long to, long from) {
    return DateUnit.MINUTE.between(from, to);
  }

  @Scalar(
      name = "seconds_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole seconds from `from` to `to`.")
  static long seconds(long to, long from) {
    return DateUnit.SECOND.between(from, to);
  }

  @Scalar(
      name = "milliseconds_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole milliseconds from `from` to `to`.")
  static long milliseconds(long to, long from) {
    return DateUnit.MILLISECOND.between(from, to);
  }

  @Scalar(
      name = "microseconds_diff",
      type = BETWEEN,
      risesWith = 0,
      doc = "The whole microseconds from `from` to `to`.")
  static long microseconds(long to, long from) {
    return DateUnit.MICROSECOND.between(from, to);
  }

  @Scalar(
      name = "timediff",
      type = {"DATETIME, DATETIME -> TIME", "TIME, TIME -> TIME"},
      doc = "The time from `from` to `to`, which must be at least 0 and less than a day.")
  static long asTime(long to, long from) {
    if (to < from || to - from >= Dates.DAY) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "timediff gives a time of day, which cannot be %d seconds; use seconds_diff"
              .formatted(seconds(to, from)));
    }
    return to - from;
  }

  @Scalar(
      name = "months_between",
      type = {"DATE, DATE -> DOUBLE", "DATE, DATE, BOOLEAN -> DOUBLE"},
      doc =
          "The months from `from` to `to`, where a day is 1/31 of one unless both end their months. Rounded to 8 places, unless a third argument is false.")
  static double monthsBetween(long to, long from, Invocation call) {
    int months = Dates.monthNumber(to) - Dates.monthNumber(from);
    if (Dates.dayOfMonth(to + 1) == 1 && Dates.dayOfMonth(from + 1) == 1) {
      return months;
    }
    double exact = months + (Dates.dayOfMonth(to) - Dates.dayOfMonth(from)) / 31.0;
    return call.argumentCount() > 2 && call.integer(2) == 0 ? exact : Math.rint(exact * 1e8) / 1e8;
  }
}
