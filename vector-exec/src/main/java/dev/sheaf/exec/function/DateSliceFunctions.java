package dev.sheaf.exec.function;

import dev.sheaf.exec.value.Dates;

/// Functions that cut time into slices of some units each, counted from an origin.
final class DateSliceFunctions {
  private static final String ONE = "DATETIME -> DATETIME";
  private static final String COUNTED = "DATETIME, BIGINT -> DATETIME";
  private static final String ONE_FROM = "DATETIME, DATETIME -> DATETIME";
  private static final String COUNTED_FROM = "DATETIME, BIGINT, DATETIME -> DATETIME";
  private static final String INTERVAL = "DATETIME, BIGINT, VARCHAR -> DATETIME";
  private static final String FLOOR =
      "Like `date_floor`, perhaps with a count of units and an origin.";
  private static final String CEIL =
      "Like `date_ceil`, perhaps with a count of units and an origin.";

  /// A Monday that starts a year.
  private static final long ORIGIN = Dates.of(1, 1, 1) * Dates.DAY;

  private DateSliceFunctions() {}

  enum Boundary {
    FLOOR,
    CEIL;

    static Boundary compile(String name) {
      return Choices.named(name, values(), "an end of a slice");
    }
  }

  @Scalar(
      name = {"time_slice", "date_floor"},
      type = INTERVAL,
      risesWith = 0,
      doc =
          "`time_slice(time, INTERVAL count unit [, FLOOR | CEIL])`: the start of the slice that holds the time, or with `CEIL` of the next. Slices start at 0001-01-01.")
  static long slice(long time, long count, DateUnit unit) {
    return Dates.requireInRange(unit.slice(time, count, ORIGIN, 0));
  }

  @Scalar(
      name = "time_slice",
      type = "DATETIME, BIGINT, VARCHAR, VARCHAR -> DATETIME",
      risesWith = 0)
  static long slice(long time, long count, DateUnit unit, Boundary boundary) {
    return Dates.requireInRange(unit.slice(time, count, ORIGIN, boundary == Boundary.CEIL ? 1 : 0));
  }

  @Scalar(
      name = "date_slice",
      type = "DATE, BIGINT, VARCHAR -> DATE",
      risesWith = 0,
      doc = "Like `time_slice`, in days or longer units.")
  static long sliceDate(long date, long count, DateUnit unit) {
    return sliceDate(date, count, unit, Boundary.FLOOR);
  }

  @Scalar(name = "date_slice", type = "DATE, BIGINT, VARCHAR, VARCHAR -> DATE", risesWith = 0)
  static long sliceDate(long date, long count, DateUnit unit, Boundary boundary) {
    if (unit.compareTo(DateUnit.DAY) < 0) {
      throw Choices.invalid(unit.singular(), "a unit of dates; use time_slice");
    }
    return Dates.dayOf(slice(date * Dates.DAY, count, unit, boundary));
  }

  @Scalar(
      name = "date_ceil",
      type = INTERVAL,
      risesWith = 0,
      doc =
          "`date_ceil(time, INTERVAL count unit)`: the first start of a slice that is not before the time.")
  static long ceil(long time, long count, DateUnit unit) {
    return Dates.requireInRange(unit.slice(time - 1, count, ORIGIN, 1));
  }

  @Scalar(
      name = "year_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long yearFloor(long time, Invocation call) {
    return boundary(DateUnit.YEAR, time, 0, call);
  }

  @Scalar(
      name = "year_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long yearCeil(long time, Invocation call) {
    return boundary(DateUnit.YEAR, time - 1, 1, call);
  }

  @Scalar(
      name = "quarter_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long quarterFloor(long time, Invocation call) {
    return boundary(DateUnit.QUARTER, time, 0, call);
  }

  @Scalar(
      name = "quarter_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long quarterCeil(long time, Invocation call) {
    return boundary(DateUnit.QUARTER, time - 1, 1, call);
  }

  @Scalar(
      name = "month_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long monthFloor(long time, Invocation call) {
    return boundary(DateUnit.MONTH, time, 0, call);
  }

  @Scalar(
      name = "month_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long monthCeil(long time, Invocation call) {
    return boundary(DateUnit.MONTH, time - 1, 1, call);
  }

  @Scalar(
      name = "week_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long weekFloor(long time, Invocation call) {
    return boundary(DateUnit.WEEK, time, 0, call);
  }

  @Scalar(
      name = "week_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long weekCeil(long time, Invocation call) {
    return boundary(DateUnit.WEEK, time - 1, 1, call);
  }

  @Scalar(
      name = "day_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long dayFloor(long time, Invocation call) {
    return boundary(DateUnit.DAY, time, 0, call);
  }

  @Scalar(
      name = "day_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long dayCeil(long time, Invocation call) {
    return boundary(DateUnit.DAY, time - 1, 1, call);
  }

  @Scalar(
      name = "hour_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long hourFloor(long time, Invocation call) {
    return boundary(DateUnit.HOUR, time, 0, call);
  }

  @Scalar(
      name = "hour_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long hourCeil(long time, Invocation call) {
    return boundary(DateUnit.HOUR, time - 1, 1, call);
  }

  @Scalar(
      name = "minute_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long minuteFloor(long time, Invocation call) {
    return boundary(DateUnit.MINUTE, time, 0, call);
  }

  @Scalar(
      name = "minute_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long minuteCeil(long time, Invocation call) {
    return boundary(DateUnit.MINUTE, time - 1, 1, call);
  }

  @Scalar(
      name = "second_floor",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = FLOOR)
  static long secondFloor(long time, Invocation call) {
    return boundary(DateUnit.SECOND, time, 0, call);
  }

  @Scalar(
      name = "second_ceil",
      type = {ONE, COUNTED, ONE_FROM, COUNTED_FROM},
      risesWith = 0,
      doc = CEIL)
  static long secondCeil(long time, Invocation call) {
    return boundary(DateUnit.SECOND, time - 1, 1, call);
  }

  private static long boundary(DateUnit unit, long time, int later, Invocation call) {
    int arguments = call.argumentCount();
    if (arguments == 1 && later == 0) {
      return unit.truncate(time);
    }
    boolean hasCount = arguments > 1 && call.type(1).isInteger();
    boolean hasOrigin = arguments > (hasCount ? 2 : 1);
    long origin = hasOrigin ? call.integer(arguments - 1) : ORIGIN;
    return Dates.requireInRange(unit.slice(time, hasCount ? call.integer(1) : 1, origin, later));
  }
}
