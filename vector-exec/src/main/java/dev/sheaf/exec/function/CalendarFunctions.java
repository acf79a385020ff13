package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.value.Dates;
import java.time.Year;

/// Functions that make a date or a time, or move to a near one.
final class CalendarFunctions {
  private static final String TO_WEEKDAY = "DATE, VARCHAR -> DATE";

  private CalendarFunctions() {}

  /// From 0 for Monday.
  record Weekday(int number) {
    static Weekday compile(String name) {
      for (int number = 0; number < 7; number++) {
        String whole = DateFormat.DAYS.get(number);
        boolean abbreviates =
            (name.length() == 2 || name.length() == 3)
                && whole.regionMatches(true, 0, name, 0, name.length());
        if (abbreviates || whole.equalsIgnoreCase(name)) {
          return new Weekday(number);
        }
      }
      throw Choices.invalid(name, "a day of the week, such as 'Monday', 'Mon' or 'Mo'");
    }
  }

  @Scalar(
      name = "last_day",
      type = "DATE -> DATE",
      risesWith = 0,
      doc = "The last day of the month, or of the week, quarter or year.")
  static long lastDay(long date) {
    return date - Dates.dayOfMonth(date) + Dates.lengthOfMonth(Dates.year(date), Dates.month(date));
  }

  @Scalar(name = "last_day", type = "DATE, VARCHAR -> DATE", risesWith = 0)
  static long lastDay(long date, DateUnit unit) {
    return switch (unit) {
      case WEEK -> inCalendar(date - Dates.weekday(date) + 6);
      case MONTH -> lastDay(date);
      case QUARTER -> lastDay(Dates.of(Dates.year(date), (Dates.month(date) + 2) / 3 * 3, 1));
      case YEAR -> Dates.of(Dates.year(date), 12, 31);
      default -> date;
    };
  }

  @Scalar(
      name = "next_day",
      type = TO_WEEKDAY,
      risesWith = 0,
      doc = "The first later date that is a `weekday` such as `Monday`, `Mon` or `Mo`.")
  static long nextDay(long date, Weekday weekday) {
    return inCalendar(date + 7 - Dates.weekday(date - weekday.number()));
  }

  @Scalar(
      name = "previous_day",
      type = TO_WEEKDAY,
      risesWith = 0,
      doc = "Like `next_day`, for the last earlier date.")
  static long previousDay(long date, Weekday weekday) {
    return inCalendar(date - 1 - Dates.weekday(date - 1 - weekday.number()));
  }

  @Scalar(name = "to_monday", type = "DATE -> DATE", risesWith = 0, doc = "The Monday of the week.")
  static long toMonday(long date) {
    return DateUnit.WEEK.truncateDate(date);
  }

  @Scalar(
      name = "makedate",
      type = "BIGINT, BIGINT -> DATE",
      doc = "A `day` of the year, counted from 1. NULL if there is none.")
  static long makeDate(long year, long day, Invocation call) {
    boolean exists =
        year >= 0 && year <= 9999 && day >= 1 && day <= (Year.isLeap(year) ? 366 : 365);
    return exists ? Dates.of((int) year, 1, (int) day) : call.nullResult();
  }

  @Scalar(
      name = "make_date",
      type = "BIGINT, BIGINT, BIGINT -> DATE",
      doc = "The date with these parts.")
  static long makeDate(long year, long month, long day, Invocation call) {
    boolean exists =
        (year | month | day) >>> 16 == 0 && Dates.exists((int) year, (int) month, (int) day);
    return exists ? Dates.of((int) year, (int) month, (int) day) : call.fail();
  }

  @Scalar(
      name = "maketime",
      type = "BIGINT, BIGINT, DOUBLE -> TIME",
      doc = "The time of day with these parts.")
  static long makeTime(long hour, long minute, double second, Invocation call) {
    long micros = Math.round(second * Dates.SECOND);
    boolean exists =
        hour >= 0
            && hour < 24
            && minute >= 0
            && minute < 60
            && second >= 0
            && micros < Dates.MINUTE;
    return exists ? hour * Dates.HOUR + minute * Dates.MINUTE + micros : call.fail();
  }

  @Scalar(name = "to_days", type = "DATE -> INT", risesWith = 0, doc = "The days since 0000-01-01.")
  static long toDays(long date) {
    return date - Dates.FIRST_DAY;
  }

  @Scalar(
      name = "from_days",
      type = "BIGINT -> DATE",
      risesWith = 0,
      doc = "The reverse of `to_days`.")
  static long fromDays(long days) {
    return inCalendar(Math.addExact(days, Dates.FIRST_DAY));
  }

  @Scalar(
      name = "to_seconds",
      type = "DATETIME -> BIGINT",
      risesWith = 0,
      doc = "The seconds since 0000-01-01.")
  static long toSeconds(long time) {
    return (time - Dates.FIRST_MICROS) / Dates.SECOND;
  }

  @Scalar(
      name = "time_to_sec",
      type = {"TIME -> INT", "DATETIME -> INT"},
      range = {0, 86_399},
      doc = "The seconds since midnight.")
  static long timeToSeconds(long time) {
    return Dates.timeOfDay(time) / Dates.SECOND;
  }

  @Scalar(name = "time_to_sec", type = "VARCHAR -> INT", volatility = Volatility.STABLE)
  static long timeToSeconds(Text time, Invocation call) {
    return timeToSeconds(DateTextFunctions.parseAnyTime(time, call));
  }

  @Scalar(
      name = "sec_to_time",
      type = "BIGINT -> TIME",
      doc = "The time of day so many `seconds` after midnight.")
  static long secondsToTime(long seconds, Invocation call) {
    return seconds >= 0 && seconds < Dates.DAY / Dates.SECOND
        ? seconds * Dates.SECOND
        : call.fail();
  }

  @Scalar(
      name = "period_add",
      type = "BIGINT, BIGINT -> BIGINT",
      doc = "So many `months` after a month that is written as `203101` or `3101`.")
  static long addToPeriod(long period, long months, Invocation call) {
    long month = Math.addExact(monthNumber(period), months);
    return month < 0 || month >= 10_000 * 12 ? call.fail() : month / 12 * 100 + month % 12 + 1;
  }

  @Scalar(
      name = "period_diff",
      type = "BIGINT, BIGINT -> BIGINT",
      doc = "The months between two that are written as for `period_add`.")
  static long betweenPeriods(long to, long from) {
    return monthNumber(to) - monthNumber(from);
  }

  private static long monthNumber(long period) {
    long year = period / 100;
    long month = period % 100;
    if (month < 1 || month > 12 || year > 9999) {
      throw new SheafException(ErrorCode.INVALID_VALUE, period + " is not a month such as 203101");
    }
    return (year + (year < 70 ? 2000 : year < 100 ? 1900 : 0)) * 12 + month - 1;
  }

  private static long inCalendar(long date) {
    Dates.requireInRange(Math.multiplyExact(date, Dates.DAY));
    return date;
  }
}
