package dev.sheaf.exec.function;

/// Adding months keeps the day of the month where it can, and else takes the month's last.
final class DateArithmeticFunctions {
  private static final String SHIFT = "DATETIME, BIGINT -> DATETIME";

  private DateArithmeticFunctions() {}

  @Scalar(name = "years_add", type = SHIFT, doc = "So many years later.")
  static long yearsLater(long time, long years) {
    return DateUnit.YEAR.add(time, years);
  }

  @Scalar(name = "years_sub", type = SHIFT, doc = "So many years earlier.")
  static long yearsEarlier(long time, long years) {
    return DateUnit.YEAR.add(time, Math.negateExact(years));
  }

  @Scalar(name = "quarters_add", type = SHIFT, doc = "So many quarters later.")
  static long quartersLater(long time, long quarters) {
    return DateUnit.QUARTER.add(time, quarters);
  }

  @Scalar(name = "quarters_sub", type = SHIFT, doc = "So many quarters earlier.")
  static long quartersEarlier(long time, long quarters) {
    return DateUnit.QUARTER.add(time, Math.negateExact(quarters));
  }

  @Scalar(
      name = {"months_add", "add_months"},
      type = SHIFT,
      doc = "So many months later.")
  static long monthsLater(long time, long months) {
    return DateUnit.MONTH.add(time, months);
  }

  @Scalar(name = "months_sub", type = SHIFT, doc = "So many months earlier.")
  static long monthsEarlier(long time, long months) {
    return DateUnit.MONTH.add(time, Math.negateExact(months));
  }

  @Scalar(name = "weeks_add", type = SHIFT, risesWith = 0, doc = "So many weeks later.")
  static long weeksLater(long time, long weeks) {
    return DateUnit.WEEK.add(time, weeks);
  }

  @Scalar(name = "weeks_sub", type = SHIFT, risesWith = 0, doc = "So many weeks earlier.")
  static long weeksEarlier(long time, long weeks) {
    return DateUnit.WEEK.add(time, Math.negateExact(weeks));
  }

  @Scalar(
      name = {"days_add", "date_add", "adddate"},
      type = SHIFT,
      risesWith = 0,
      doc = "So many days later.")
  static long daysLater(long time, long days) {
    return DateUnit.DAY.add(time, days);
  }

  @Scalar(
      name = {"days_sub", "date_sub", "subdate"},
      type = SHIFT,
      risesWith = 0,
      doc = "So many days earlier.")
  static long daysEarlier(long time, long days) {
    return DateUnit.DAY.add(time, Math.negateExact(days));
  }

  @Scalar(name = "hours_add", type = SHIFT, risesWith = 0, doc = "So many hours later.")
  static long hoursLater(long time, long hours) {
    return DateUnit.HOUR.add(time, hours);
  }

  @Scalar(name = "hours_sub", type = SHIFT, risesWith = 0, doc = "So many hours earlier.")
  static long hoursEarlier(long time, long hours) {
    return DateUnit.HOUR.add(time, Math.negateExact(hours));
  }

  @Scalar(name = "minutes_add", type = SHIFT, risesWith = 0, doc = "So many minutes later.")
  static long minutesLater(long time, long minutes) {
    return DateUnit.MINUTE.add(time, minutes);
  }

  @Scalar(name = "minutes_sub", type = SHIFT, risesWith = 0, doc = "So many minutes earlier.")
  static long minutesEarlier(long time, long minutes) {
    return DateUnit.MINUTE.add(time, Math.negateExact(minutes));
  }

  @Scalar(name = "seconds_add", type = SHIFT, risesWith = 0, doc = "So many seconds later.")
  static long secondsLater(long time, long seconds) {
    return DateUnit.SECOND.add(time, seconds);
  }

  @Scalar(name = "seconds_sub", type = SHIFT, risesWith = 0, doc = "So many seconds earlier.")
  static long secondsEarlier(long time, long seconds) {
    return DateUnit.SECOND.add(time, Math.negateExact(seconds));
  }

  @Scalar(
      name = "milliseconds_add",
      type = SHIFT,
      risesWith = 0,
      doc = "So many milliseconds later.")
  static long millisecondsLater(long time, long milliseconds) {
    return DateUnit.MILLISECOND.add(time, milliseconds);
  }

  @Scalar(
      name = "milliseconds_sub",
      type = SHIFT,
      risesWith = 0,
      doc = "So many milliseconds earlier.")
  static long millisecondsEarlier(long time, long milliseconds) {
    return DateUnit.MILLISECOND.add(time, Math.negateExact(milliseconds));
  }

  @Scalar(
      name = "microseconds_add",
      type = SHIFT,
      risesWith = 0,
      doc = "So many microseconds later.")
  static long microsecondsLater(long time, long microseconds) {
    return DateUnit.MICROSECOND.add(time, microseconds);
  }

  @Scalar(
      name = "microseconds_sub",
      type = SHIFT,
      risesWith = 0,
      doc = "So many microseconds earlier.")
  static long microsecondsEarlier(long time, long microseconds) {
    return DateUnit.MICROSECOND.add(time, Math.negateExact(microseconds));
  }

  @Scalar(
      name = "timestampadd",
      type = "VARCHAR, BIGINT, DATETIME -> DATETIME",
      doc = "So many units later.")
  static long add(DateUnit unit, long amount, long time) {
    return unit.add(time, amount);
  }
}
