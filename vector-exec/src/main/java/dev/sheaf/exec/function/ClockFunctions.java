package dev.sheaf.exec.function;

import static dev.sheaf.exec.function.Volatility.STABLE;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Int128;

/// The present time, Unix time, and times as text in a format.
final class ClockFunctions {
  private ClockFunctions() {}

  @Scalar(
      name = {"now", "current_timestamp", "localtime", "localtimestamp"},
      type = "-> DATETIME",
      volatility = STABLE,
      doc =
          "When the statement began, in the session's zone, in whole seconds or with up to six `digits` more.")
  static long now(Invocation call) {
    return now(0, call);
  }

  @Scalar(name = "now", type = "BIGINT -> DATETIME", volatility = STABLE)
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
      volatility = STABLE,
      doc = "The date of `now()`.")
  static long currentDate(Invocation call) {
    return Dates.dayOf(now(call));
  }

  @Scalar(
      name = {"current_time", "curtime"},
      type = "-> TIME",
      volatility = STABLE,
      doc = "The time of day of `now()`.")
  static long currentTime(Invocation call) {
    return Dates.timeOfDay(now(call));
  }

  @Scalar(
      name = "utc_timestamp",
      type = "-> DATETIME",
      volatility = STABLE,
      doc = "`now()` in UTC.")
  static long utcTimestamp(Invocation call) {
    return DateUnit.SECOND.truncate(call.statementStart());
  }

  @Scalar(
      name = "unix_timestamp",
      type = "-> BIGINT",
      volatility = STABLE,
      doc = "The seconds from 1970-01-01 UTC to now, or to a time in the session's zone.")
  static long unixTimestamp(Invocation call) {
    return unixTimestamp(call.statementStart());
  }

  @Scalar(name = "unix_timestamp", type = "TIMESTAMPTZ -> BIGINT", risesWith = 0)
  static long unixTimestamp(long time) {
    return Math.floorDiv(time, Dates.SECOND);
  }

  @Scalar(name = "unix_timestamp", type = "VARCHAR, VARCHAR -> BIGINT", volatility = STABLE)
  static long unixTimestamp(Text text, DateReader format, Invocation call) {
    return unixTimestamp(call.clock().toInstant(parse(text, format, call)));
  }

  @Scalar(
      name = "from_unixtime",
      type = "BIGINT -> VARCHAR",
      volatility = STABLE,
      doc = "Unix time as text, in the session's zone.")
  static TextBuilder fromUnixTime(long seconds, Invocation call) {
    long local = toLocal(seconds, call);
    return call.formatter().integer(local >> 63, local, DataType.DATETIME, call.builder());
  }

  @Scalar(name = "from_unixtime", type = "BIGINT, VARCHAR -> VARCHAR", volatility = STABLE)
  static TextBuilder fromUnixTime(long seconds, DateFormat format, Invocation call) {
    return format.format(toLocal(seconds, call), call.builder());
  }

  @Scalar(
      name = "date_format",
      type = "DATETIME, VARCHAR -> VARCHAR",
      doc = "The time as text, in a format with MySQL's specifiers, such as `%Y-%m-%d %H:%i:%s`.")
  static TextBuilder format(long time, DateFormat format, Invocation call) {
    return format.format(time, call.builder());
  }

  @Scalar(
      name = "str_to_date",
      type = "VARCHAR, VARCHAR -> DATETIME",
      doc = "The reverse of `date_format`. NULL if the text does not match.")
  static long parse(Text text, DateReader format, Invocation call) {
    long time = format.read(call.builder().append(text));
    return time == DateReader.NO_MATCH ? call.nullResult() : time;
  }

  private static long toLocal(long seconds, Invocation call) {
    long instant = Dates.requireInRange(Math.multiplyExact(seconds, Dates.SECOND));
    return Dates.requireInRange(call.clock().toLocal(instant));
  }
}
