package dev.sheaf.exec.function;

import static dev.sheaf.exec.function.Volatility.CLOCK;

import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Int128;

/// The present time.
final class ClockFunctions {
  private ClockFunctions() {}

  @Scalar(
      name = {"now", "current_timestamp", "localtime", "localtimestamp"},
      type = "-> DATETIME",
      volatility = CLOCK,
      doc =
          "When the statement began, in the session's zone, in whole seconds or with up to six `digits` more.")
  static long now(Invocation call) {
    return now(0, call);
  }

  @Scalar(name = "now", type = "BIGINT -> DATETIME", volatility = CLOCK)
  static long now(long digits, Invocation call) {
    if (digits < 0 || digits > 6) {
      return call.fail();
    }
    long local = call.clock().toLocal(call.statementStart());
    return local - Math.floorMod(local, Int128.powerOfTen(6 - (int) digits));
  }

  @Scalar(
      name = {"current_date", "curdate"},
      type = "-> DATE",
      volatility = CLOCK,
      doc = "The date of `now()`.")
  static long currentDate(Invocation call) {
    return Dates.dayOf(now(call));
  }

  @Scalar(
      name = {"current_time", "curtime"},
      type = "-> TIME",
      volatility = CLOCK,
      doc = "The time of day of `now()`.")
  static long currentTime(Invocation call) {
    return Dates.timeOfDay(now(call));
  }

  @Scalar(name = "utc_timestamp", type = "-> DATETIME", volatility = CLOCK, doc = "`now()` in UTC.")
  static long utcTimestamp(Invocation call) {
    return DateUnit.SECOND.truncate(call.statementStart());
  }

  @Scalar(
      name = "utc_date",
      type = "-> DATE",
      volatility = CLOCK,
      doc = "The date of `utc_timestamp()`.")
  static long utcDate(Invocation call) {
    return Dates.dayOf(utcTimestamp(call));
  }

  @Scalar(
      name = "utc_time",
      type = "-> TIME",
      volatility = CLOCK,
      doc = "The time of day of `utc_timestamp()`.")
  static long utcTime(Invocation call) {
    return Dates.timeOfDay(utcTimestamp(call));
  }
}
