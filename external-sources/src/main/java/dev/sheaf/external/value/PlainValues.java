package dev.sheaf.external.value;

import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Int128;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Reads the usual spellings of numbers and times, eight bytes at once. Anything else is [#OTHER],
/// and is left to the general parser. Eight bytes past a value must be readable.
final class PlainValues {
  static final long OTHER = Long.MIN_VALUE;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;
  static final int DATE_LENGTH = 10;
  private static final int SECONDS_LENGTH = 19;
  private static final int MICRO_DIGITS = 6;

  private PlainValues() {}

  /// An integer of up to 18 digits, with no plus sign or leading zero.
  static long integer(byte[] bytes, int start, int length) {
    int sign = bytes[start] == '-' ? 1 : 0;
    int count = length - sign;
    if (count < 1 || count > Int128.LONG_DIGITS || (bytes[start + sign] == '0' && count > 1)) {
      return OTHER;
    }
    long value = digits(bytes, start + sign, count);
    return value < 0 ? OTHER : (value ^ -sign) + sign;
  }

  /// The unscaled value of a number with no plus sign or leading zero, and with at most so many
  /// digits before and after its point. Together they are at most 18.
  static long number(byte[] bytes, int start, int length, int wholeDigits, int scale) {
    int sign = bytes[start] == '-' ? 1 : 0;
    int from = start + sign;
    int end = start + length;
    int point = scale == 0 ? end : pointOf(bytes, from, end, scale);
    int whole = point - from;
    int places = Math.max(0, end - point - 1);
    if (whole < 1 || whole > wholeDigits || point == end - 1 || (bytes[from] == '0' && whole > 1)) {
      return OTHER;
    }
    long value = digits(bytes, from, whole);
    long fraction = places == 0 ? 0 : digits(bytes, point + 1, places);
    if ((value | fraction) < 0) {
      return OTHER;
    }
    if (scale > 0) {
      value = value * Int128.powerOfTen(scale) + fraction * Int128.powerOfTen(scale - places);
    }
    return (value ^ -sign) + sign;
  }

  /// Where the point is, among the last `scale` + 1 bytes, or else `end`.
  static int pointOf(byte[] bytes, int from, int end, int scale) {
    int at = Math.max(from, end - scale - 1);
    while (at < end && bytes[at] != '.') {
      at++;
    }
    return at;
  }

  /// The day of `2026-09-07`.
  static long date(byte[] bytes, int start, int length) {
    long word = (long) WORDS.get(bytes, start);
    if (length != DATE_LENGTH || (word & 0xFF0000FF00000000L) != 0x2D00002D00000000L) {
      return OTHER;
    }
    long day = (long) WORDS.get(bytes, start + 2) & 0xFFFF000000000000L;
    int digits = (int) eightDigits((word & 0xFFFFFFFFL) | (word >>> 8 & 0xFFFF00000000L) | day);
    int year = digits / 10_000;
    int month = digits / 100 % 100;
    return digits >= 0 && Dates.exists(year, month, digits % 100)
        ? Dates.of(year, month, digits % 100)
        : OTHER;
  }

  /// Whether two values start with the same date, or whatever else is in its place.
  static boolean sameDate(byte[] bytes, int start, int other) {
    return (long) WORDS.get(bytes, start) == (long) WORDS.get(bytes, other)
        && (long) WORDS.get(bytes, start + 2) == (long) WORDS.get(bytes, other + 2);
  }

  /// The microseconds of `2026-09-07 08:26:00`, which may have a `T` and a fraction.
  static long dateTime(byte[] bytes, int start, int length) {
    long time = timeOfDay(bytes, start, length);
    long day = time == OTHER ? OTHER : date(bytes, start, DATE_LENGTH);
    return day == OTHER ? OTHER : day * Dates.DAY + time;
  }

  /// Likewise, of the part after the date.
  static long timeOfDay(byte[] bytes, int start, int length) {
    int places = length - SECONDS_LENGTH - 1;
    if (length < SECONDS_LENGTH || places == 0 || places > MICRO_DIGITS) {
      return OTHER;
    }
    byte between = bytes[start + DATE_LENGTH];
    long word = (long) WORDS.get(bytes, start + DATE_LENGTH + 1);
    if ((between != ' ' && between != 'T') || (word & 0x0000FF0000FF0000L) != 0x00003A00003A0000L) {
      return OTHER;
    }
    int digits =
        (int)
            eightDigits(
                0x3030
                    | (word & 0xFFFF) << 16
                    | (word & 0xFFFF000000L) << 8
                    | (word & 0xFFFF000000000000L));
    int hour = digits / 10_000;
    int minute = digits / 100 % 100;
    long fraction =
        places < 0
            ? 0
            : bytes[start + SECONDS_LENGTH] == '.'
                ? fewDigits(bytes, start + SECONDS_LENGTH + 1, places)
                : -1;
    if (digits < 0 || fraction < 0 || hour > 23 || minute > 59 || digits % 100 > 59) {
      return OTHER;
    }
    long seconds = 3600L * hour + 60L * minute + digits % 100;
    return seconds * Dates.SECOND
        + (places < 0 ? 0 : fraction * Int128.powerOfTen(MICRO_DIGITS - places));
  }

  /// The value of 1 to 18 digits, or a negative number if something else is among them.
  private static long digits(byte[] bytes, int from, int count) {
    return count <= Long.BYTES ? fewDigits(bytes, from, count) : manyDigits(bytes, from, count);
  }

  private static long fewDigits(byte[] bytes, int from, int count) {
    int unused = 8 * (Long.BYTES - count);
    return eightDigits((long) WORDS.get(bytes, from) << unused | (ZEROS & ~(-1L << unused)));
  }

  private static long manyDigits(byte[] bytes, int from, int count) {
    int first = count - Long.BYTES;
    long high =
        first <= Long.BYTES ? fewDigits(bytes, from, first) : manyDigits(bytes, from, first);
    long low = eightDigits((long) WORDS.get(bytes, from + first));
    return (high | low) < 0 ? -1 : 100_000_000 * high + low;
  }

  /// Adds neighbours up in three steps: pairs, fours, and then all.
  private static long eightDigits(long word) {
    long digits = word - ZEROS;
    if (((digits | (word + 0x4646464646464646L)) & 0x8080808080808080L) != 0) {
      return -1;
    }
    digits = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    digits = (digits * 100 + (digits >>> 16)) & 0x0000FFFF0000FFFFL;
    return (digits * 10_000 + (digits >>> 32)) & 0xFFFFFFFFL;
  }
}
