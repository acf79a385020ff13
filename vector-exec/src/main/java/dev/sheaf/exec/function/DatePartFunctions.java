package dev.sheaf.exec.function;

import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Dates;

/// A function of a DATE also takes a DATETIME, cast to its date.
final class DatePartFunctions {
  private static final String OF_DATE = "DATE -> TINYINT";
  private static final String OF_DATETIME = "DATETIME -> TINYINT";
  private static final String OF_TIME = "TIME -> TINYINT";

  private DatePartFunctions() {}

  @Scalar(name = "year", type = "DATE -> SMALLINT", risesWith = 0, doc = "The year.")
  static long year(long date) {
    return Dates.year(date);
  }

  @Scalar(
      name = "quarter",
      type = OF_DATE,
      range = {1, 4},
      doc = "The quarter, 1 to 4.")
  static long quarter(long date) {
    return (Dates.month(date) + 2L) / 3;
  }

  @Scalar(
      name = "month",
      type = OF_DATE,
      range = {1, 12},
      doc = "The month, 1 to 12.")
  static long month(long date) {
    return Dates.month(date);
  }

  @Scalar(
      name = {"day", "dayofmonth"},
      type = OF_DATE,
      doc = "The day of the month, 1 to 31.")
  static long day(long date) {
    return Dates.dayOfMonth(date);
  }

  @Scalar(
      name = "dayofweek",
      type = OF_DATE,
      range = {1, 7},
      doc = "From 1 for Sunday to 7 for Saturday.")
  static long dayOfWeek(long date) {
    return Dates.weekday(date + 1) + 1L;
  }

  @Scalar(
      name = "weekday",
      type = OF_DATE,
      range = {0, 6},
      doc = "From 0 for Monday to 6 for Sunday.")
  static long weekday(long date) {
    return Dates.weekday(date);
  }

  @Scalar(name = "dayofyear", type = "DATE -> SMALLINT", doc = "The day of the year, 1 to 366.")
  static long dayOfYear(long date) {
    return Dates.dayOfYear(date);
  }

  @Scalar(
      name = "week",
      type = OF_DATE,
      doc =
          "The week of the year, by MySQL's modes 0 to 7. In mode 0, the default, week 1 starts on the first Sunday.")
  static long week(long date) {
    return week(date, 0);
  }

  @Scalar(name = "week", type = "DATE, BIGINT -> TINYINT")
  static long week(long date, long mode) {
    long deciding = decidingDay(date, mode);
    boolean spansYears = (mode & 2) != 0;
    long newYear = Dates.of(Dates.year(spansYears ? deciding : date), 1, 1);
    return Math.floorDiv(deciding - newYear, 7) + 1;
  }

  @Scalar(
      name = {"weekofyear", "week_iso"},
      type = OF_DATE,
      doc = "The ISO week, 1 to 53.")
  static long isoWeek(long date) {
    return week(date, 3);
  }

  @Scalar(name = "dayname", type = "DATE -> VARCHAR", doc = "The weekday in English.")
  static TextBuilder dayName(long date, Invocation call) {
    return DateFormat.appendName(DateFormat.DAYS.get(Dates.weekday(date)), 0, call.builder());
  }

  @Scalar(name = "monthname", type = "DATE -> VARCHAR", doc = "The month in English.")
  static TextBuilder monthName(long date, Invocation call) {
    return DateFormat.appendName(DateFormat.MONTHS.get(Dates.month(date) - 1), 0, call.builder());
  }

  @Scalar(
      name = "hour",
      type = {OF_DATETIME, OF_TIME},
      range = {0, 23},
      doc = "The hour, 0 to 23.")
  static long hour(long time) {
    return (time - Dates.FIRST_MICROS) / Dates.HOUR % 24;
  }

  @Scalar(
      name = "minute",
      type = {OF_DATETIME, OF_TIME},
      range = {0, 59},
      doc = "The minute, 0 to 59.")
  static long minute(long time) {
    return (time - Dates.FIRST_MICROS) / Dates.MINUTE % 60;
  }

  @Scalar(
      name = "second",
      type = {OF_DATETIME, OF_TIME},
      range = {0, 59},
      doc = "The second, 0 to 59.")
  static long second(long time) {
    return (time - Dates.FIRST_MICROS) / Dates.SECOND % 60;
  }

  @Scalar(
      name = "microsecond",
      type = {"DATETIME -> INT", "TIME -> INT"},
      range = {0, 999_999},
      doc = "The fraction of the second, in microseconds.")
  static long microsecond(long time) {
    return (time - Dates.FIRST_MICROS) % Dates.SECOND;
  }

  @Scalar(
      name = "date_trunc",
      type = "VARCHAR, DATETIME -> DATETIME",
      risesWith = 1,
      doc =
          "The start of the unit, from `microsecond` to `year`, that holds the time. Weeks start on Monday.")
  static long truncate(DateUnit unit, long time) {
    return unit.truncate(time);
  }

  @Scalar(name = "date_trunc", type = "VARCHAR, DATE -> DATE", risesWith = 1)
  static long truncateDate(DateUnit unit, long date) {
    return unit.truncateDate(date);
  }

  @Scalar(
      name = {"dayofweek_iso", "day_of_week_iso"},
      type = OF_DATE,
      range = {1, 7},
      doc = "From 1 for Monday to 7 for Sunday.")
  static long isoDayOfWeek(long date) {
    return Dates.weekday(date) + 1L;
  }

  @Scalar(
      name = "yearweek",
      type = "DATE -> INT",
      risesWith = 0,
      doc = "The week and the year that it belongs to, such as `203052`, by the modes of `week`.")
  static long yearAndWeek(long date) {
    return yearAndWeek(date, 0);
  }

  @Scalar(name = "yearweek", type = "DATE, BIGINT -> INT", risesWith = 0)
  static long yearAndWeek(long date, long mode) {
    return 100L * yearOfWeek(date, mode) + week(date, mode | 2);
  }

  @Scalar(
      name = {"year_of_week", "yow"},
      type = "DATE -> SMALLINT",
      risesWith = 0,
      doc = "The year that the ISO week belongs to.")
  static long isoYear(long date) {
    return yearOfWeek(date, 3);
  }

  @Scalar(
      name = "century",
      type = OF_DATE,
      risesWith = 0,
      doc = "The century, which is 21 from 2001 to 2100.")
  static long century(long date) {
    return (Dates.year(date) + 99L) / 100;
  }

  @Scalar(
      name = "millisecond",
      type = {"DATETIME -> SMALLINT", "TIME -> SMALLINT"},
      range = {0, 999},
      doc = "The fraction of the second, in whole milliseconds.")
  static long millisecond(long time) {
    return microsecond(time) / 1000;
  }

  static int yearOfWeek(long date, long mode) {
    return Dates.year(decidingDay(date, mode));
  }

  /// A week belongs to the year of its first day, or by majority to that of its fourth.
  private static long decidingDay(long date, long mode) {
    boolean fromMonday = (mode & 1) != 0;
    boolean byMajority = fromMonday == ((mode & 4) == 0);
    return date - Dates.weekday(fromMonday ? date : date + 1) + (byMajority ? 3 : 0);
  }
}
