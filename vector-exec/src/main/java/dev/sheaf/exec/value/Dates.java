package dev.sheaf.exec.value;

import java.time.Year;

/// The proleptic Gregorian calendar from 0000-01-01 to 9999-12-31, on days and microseconds since
/// 1970, without the objects of `java.time`.
public final class Dates {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;

  public static final long FIRST_DAY = -719_528;
  public static final long LAST_DAY = 2_932_896;
  public static final long FIRST_MICROS = FIRST_DAY * DAY;
  public static final long LAST_MICROS = (LAST_DAY + 1) * DAY - 1;

  private static final int DAYS_IN_400_YEARS = 146_097;

  /// Counting from 1 March of the year -400 keeps every number positive and puts leap days last.
  private static final int ORIGIN = -719_468 - DAYS_IN_400_YEARS;

  private Dates() {}

  public static long dayOf(long micros) {
    return (micros - ORIGIN * DAY) / DAY + ORIGIN;
  }

  public static long timeOfDay(long micros) {
    return (micros - ORIGIN * DAY) % DAY;
  }

  public static int year(long day) {
    return civil(day) >> 9;
  }

  public static int month(long day) {
    return civil(day) >> 5 & 15;
  }

  public static int dayOfMonth(long day) {
    return civil(day) & 31;
  }

  public static int dayOfYear(long day) {
    return (int) (day - of(year(day), 1, 1)) + 1;
  }

  /// From 0 for Monday to 6 for Sunday.
  public static int weekday(long day) {
    return Math.floorMod(day + 3, 7);
  }

  /// Months since January of the year 0.
  public static int monthNumber(long day) {
    int civil = civil(day);
    return (civil >> 9) * 12 + (civil >> 5 & 15) - 1;
  }

  public static int lengthOfMonth(int year, int month) {
    return month == 2 ? (Year.isLeap(year) ? 29 : 28) : 30 | (month ^ (month >> 3));
  }

  public static boolean exists(int year, int month, int dayOfMonth) {
    return year >= 0
        && year <= 9999
        && month >= 1
        && month <= 12
        && dayOfMonth >= 1
        && dayOfMonth <= lengthOfMonth(year, month);
  }

  public static long of(int year, int month, int dayOfMonth) {
    int beforeMarch = (month - 3) >> 31;
    int years = year + 400 + beforeMarch;
    int sinceMarch = (153 * (month - 3 + (12 & beforeMarch)) + 2) / 5 + dayOfMonth - 1;
    return ORIGIN + years * 365L + years / 4 - years / 100 + years / 400 + sinceMarch;
  }

  /// The same day of another month, or that month's last if it is shorter.
  public static long addMonths(long day, long months) {
    long target = Math.addExact(monthNumber(day), months);
    if (target < 0 || target >= 10_000 * 12) {
      throw new ArithmeticException("year out of range");
    }
    int year = (int) (target / 12);
    int month = (int) (target % 12) + 1;
    return of(year, month, Math.min(dayOfMonth(day), lengthOfMonth(year, month)));
  }

  public static boolean inRange(long micros) {
    return micros >= FIRST_MICROS && micros <= LAST_MICROS;
  }

  public static long requireInRange(long micros) {
    if (!inRange(micros)) {
      throw new ArithmeticException("year out of range");
    }
    return micros;
  }

  /// The year, the month in four bits and the day in five.
  private static int civil(long day) {
    // After Neri and Schneider. Unsigned numbers and these multipliers spare the corrections that
    // follow a signed division, and there is no branch.
    long quarterDays = 4 * (day - ORIGIN) + 3;
    long centuries = (quarterDays * 15_051_803) >>> 41;
    long scaled = 2_939_745 * ((quarterDays - centuries * DAYS_IN_400_YEARS) | 3);
    int sinceMarch = (int) (((scaled & 0xFFFF_FFFFL) * 1461) >>> 34);
    int monthAndDay = 2141 * sinceMarch + 197_913;
    int pastDecember = (305 - sinceMarch) >> 31;
    int year = (int) (100 * centuries + (scaled >>> 32)) - 400 - pastDecember;
    int month = (monthAndDay >>> 16) - (12 & pastDecember);
    return year << 9 | month << 5 | ((((monthAndDay & 0xFFFF) * 31_345) >>> 26) + 1);
  }
}
