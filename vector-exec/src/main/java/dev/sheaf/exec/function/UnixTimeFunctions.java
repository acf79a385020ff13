package dev.sheaf.exec.function;

import static dev.sheaf.exec.function.Volatility.STABLE;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.ZoneTable;
import java.time.DateTimeException;
import java.time.ZoneId;

/// Time since 1970-01-01 UTC, and time zones. A wall-clock time that occurs twice is the earlier
/// instant, and one that is skipped moves forward.
final class UnixTimeFunctions {
  private static final String COUNT = "TIMESTAMPTZ -> BIGINT";
  private static final String TO_TIME = "BIGINT -> DATETIME";
  private static final String TO_TEXT = "BIGINT -> VARCHAR";
  private static final String FORMATTED = "BIGINT, VARCHAR -> VARCHAR";
  private static final long MILLISECOND = 1000;
  private static final DateFormat SECONDS = DateFormat.compile("%Y-%m-%d %T");

  private UnixTimeFunctions() {}

  record Zone(ZoneTable table) {
    static Zone compile(String name) {
      try {
        return new Zone(ZoneTable.of(ZoneId.of(name)));
      } catch (DateTimeException _) {
        throw Choices.invalid(name, "a time zone, such as 'Europe/Paris' or '+08:00'");
      }
    }
  }

  @Scalar(
      name = "convert_tz",
      type = "DATETIME, VARCHAR, VARCHAR -> DATETIME",
      doc =
          "What the clocks of one zone show when another's show `time`. A time that occurs twice is the earlier, and one that is skipped moves forward.")
  static long convert(long time, Zone from, Zone to) {
    return Dates.requireInRange(to.table().toLocal(from.table().toInstant(time)));
  }

  @Scalar(
      name = "timezone",
      type = "VARCHAR, TIMESTAMPTZ -> DATETIME",
      doc =
          "`time AT TIME ZONE zone`: what the zone's clocks show at an instant, or the instant at which they show a DATETIME.")
  static long onClocks(Zone zone, long time) {
    return Dates.requireInRange(zone.table().toLocal(time));
  }

  @Scalar(name = "timezone", type = "VARCHAR, DATETIME -> TIMESTAMPTZ")
  static long asInstant(Zone zone, long time) {
    return Dates.requireInRange(zone.table().toInstant(time));
  }

  @Scalar(
      name = "current_timezone",
      type = "-> VARCHAR",
      volatility = STABLE,
      doc = "The session's `time_zone`.")
  static TextBuilder currentZone(Invocation call) {
    return call.builder().append(call.zone().getId());
  }

  @Scalar(
      name = "unix_timestamp",
      type = "-> BIGINT",
      volatility = Volatility.CLOCK,
      doc = "The seconds from 1970-01-01 UTC to now, or to a time in the session's zone.")
  static long seconds(Invocation call) {
    return seconds(call.statementStart());
  }

  @Scalar(
      name = {"unix_timestamp", "second_timestamp"},
      type = COUNT,
      risesWith = 0)
  static long seconds(long time) {
    return Math.floorDiv(time, Dates.SECOND);
  }

  @Scalar(name = "unix_timestamp", type = "VARCHAR, VARCHAR -> BIGINT", volatility = STABLE)
  static long seconds(Text text, DateReader format, Invocation call) {
    return seconds(call.clock().toInstant(DateTextFunctions.parse(text, format, call)));
  }

  @Scalar(
      name = "millisecond_timestamp",
      type = COUNT,
      risesWith = 0,
      doc = "`unix_timestamp` in milliseconds.")
  static long milliseconds(long time) {
    return Math.floorDiv(time, MILLISECOND);
  }

  @Scalar(
      name = "microsecond_timestamp",
      type = COUNT,
      risesWith = 0,
      doc = "`unix_timestamp` in microseconds.")
  static long microseconds(long time) {
    return time;
  }

  @Scalar(
      name = "from_unixtime",
      type = TO_TEXT,
      volatility = STABLE,
      doc = "Unix time as text, in the session's zone or another.")
  static TextBuilder toText(long seconds, Invocation call) {
    return toText(seconds, SECONDS, call);
  }

  @Scalar(name = "from_unixtime", type = FORMATTED, volatility = STABLE)
  static TextBuilder toText(long seconds, DateFormat format, Invocation call) {
    return format.format(fromSeconds(seconds, call), call.builder());
  }

  @Scalar(name = "from_unixtime", type = "BIGINT, VARCHAR, VARCHAR -> VARCHAR")
  static TextBuilder toText(long seconds, DateFormat format, Zone zone, Invocation call) {
    return format.format(
        Dates.requireInRange(zone.table().toLocal(inUtc(seconds, 0))), call.builder());
  }

  @Scalar(
      name = "from_unixtime_ms",
      type = TO_TEXT,
      volatility = STABLE,
      doc = "Like `from_unixtime`, from milliseconds.")
  static TextBuilder millisecondsToText(long milliseconds, Invocation call) {
    return millisecondsToText(milliseconds, SECONDS, call);
  }

  @Scalar(name = "from_unixtime_ms", type = FORMATTED, volatility = STABLE)
  static TextBuilder millisecondsToText(long milliseconds, DateFormat format, Invocation call) {
    return format.format(fromMilliseconds(milliseconds, call), call.builder());
  }

  @Scalar(
      name = {"to_datetime", "from_second"},
      type = TO_TIME,
      volatility = STABLE,
      doc =
          "Unix time in the session's zone. A `scale` of 3 counts milliseconds, and 6 microseconds.")
  static long fromSeconds(long count, Invocation call) {
    return inZone(count, 0, call);
  }

  @Scalar(name = "to_datetime", type = "BIGINT, BIGINT -> DATETIME", volatility = STABLE)
  static long inZone(long count, long scale, Invocation call) {
    return Dates.requireInRange(call.clock().toLocal(inUtc(count, scale)));
  }

  @Scalar(
      name = "from_millisecond",
      type = TO_TIME,
      volatility = STABLE,
      doc = "`to_datetime(count, 3)`.")
  static long fromMilliseconds(long count, Invocation call) {
    return inZone(count, 3, call);
  }

  @Scalar(
      name = "from_microsecond",
      type = TO_TIME,
      volatility = STABLE,
      doc = "`to_datetime(count, 6)`.")
  static long fromMicroseconds(long count, Invocation call) {
    return inZone(count, 6, call);
  }

  @Scalar(
      name = "to_datetime_ntz",
      type = TO_TIME,
      risesWith = 0,
      doc = "Like `to_datetime`, in UTC.")
  static long inUtc(long count) {
    return inUtc(count, 0);
  }

  @Scalar(name = "to_datetime_ntz", type = "BIGINT, BIGINT -> DATETIME", risesWith = 0)
  static long inUtc(long count, long scale) {
    if (scale != 0 && scale != 3 && scale != 6) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE, "The scale of a Unix time is 0, 3 or 6, not " + scale);
    }
    return Dates.requireInRange(
        Math.multiplyExact(count, scale == 0 ? Dates.SECOND : scale == 3 ? MILLISECOND : 1));
  }
}
