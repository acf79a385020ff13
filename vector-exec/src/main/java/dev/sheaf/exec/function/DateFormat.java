package dev.sheaf.exec.function;

import com.google.common.collect.ImmutableList;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Dates;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/// A format in MySQL's notation, such as `%Y-%m-%d %H:%i:%s`.
public final class DateFormat {
  static final ImmutableList<String> DAYS =
      ImmutableList.of(
          "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");
  static final ImmutableList<String> MONTHS =
      ImmutableList.of(
          "January",
          "February",
          "March",
          "April",
          "May",
          "June",
          "July",
          "August",
          "September",
          "October",
          "November",
          "December");

  /// The formats in Java's notation that StarRocks and Doris also take.
  private static final Map<String, String> ALIASES =
      Map.of("yyyyMMdd", "%Y%m%d", "yyyy-MM-dd", "%Y-%m-%d", "yyyy-MM-dd HH:mm:ss", "%Y-%m-%d %T");

  /// A specifier's letter, or the complement of a byte that stands for itself.
  private final int[] steps;

  private DateFormat(int[] steps) {
    this.steps = steps;
  }

  public static DateFormat compile(String format) {
    IntStream.Builder steps = IntStream.builder();
    addSteps(ALIASES.getOrDefault(format, format), steps);
    return new DateFormat(steps.build().toArray());
  }

  public boolean hasTimeOfDay() {
    return hasAny("HkhIlpisSf");
  }

  /// Whether the format has one of the specifiers with these letters.
  boolean hasAny(String letters) {
    return Arrays.stream(steps).anyMatch(step -> letters.indexOf(step) >= 0);
  }

  int[] steps() {
    return steps;
  }

  TextBuilder format(long time, TextBuilder out) {
    long day = Dates.dayOf(time);
    for (int step : steps) {
      if (step < 0) {
        out.append(~step);
      } else {
        formatField(step, day, time, out);
      }
    }
    return out;
  }

  private static void addSteps(String format, IntStream.Builder steps) {
    byte[] bytes = format.getBytes(StandardCharsets.UTF_8);
    for (int at = 0; at < bytes.length; at++) {
      boolean specifier = bytes[at] == '%' && at + 1 < bytes.length;
      int next = bytes[specifier ? ++at : at] & 0xFF;
      if (specifier && (next == 'T' || next == 'r')) {
        addSteps(next == 'T' ? "%H:%i:%s" : "%h:%i:%s %p", steps);
      } else {
        steps.add(specifier && "abcDdefHhIijklMmpSsUuVvWwXxYy".indexOf(next) >= 0 ? next : ~next);
      }
    }
  }

  private static void formatField(int field, long day, long time, TextBuilder out) {
    switch (field) {
      case 'Y' -> out.appendDigits(Dates.year(day), 4);
      case 'y' -> out.appendDigits(Dates.year(day) % 100, 2);
      case 'm', 'c' -> out.appendDigits(Dates.month(day), field == 'm' ? 2 : 1);
      case 'M' -> out.append(MONTHS.get(Dates.month(day) - 1));
      case 'b' -> out.append(MONTHS.get(Dates.month(day) - 1).substring(0, 3));
      case 'd', 'e' -> out.appendDigits(Dates.dayOfMonth(day), field == 'd' ? 2 : 1);
      case 'D' -> out.appendDigits(Dates.dayOfMonth(day), 1).append(suffix(Dates.dayOfMonth(day)));
      case 'j' -> out.appendDigits(Dates.dayOfYear(day), 3);
      case 'W' -> out.append(DAYS.get(Dates.weekday(day)));
      case 'a' -> out.append(DAYS.get(Dates.weekday(day)).substring(0, 3));
      case 'w' -> out.appendDigits(Dates.weekday(day + 1), 1);
      case 'U', 'u', 'V', 'v' ->
          out.appendDigits(DatePartFunctions.week(day, "UuVv".indexOf(field)), 2);
      case 'X' -> out.appendDigits(Math.max(0, Dates.year(day - Dates.weekday(day + 1))), 4);
      case 'x' -> out.appendDigits(Math.max(0, Dates.year(day - Dates.weekday(day) + 3)), 4);
      case 'H', 'k' -> out.appendDigits(DatePartFunctions.hour(time), field == 'H' ? 2 : 1);
      case 'h', 'I', 'l' ->
          out.appendDigits((DatePartFunctions.hour(time) + 11) % 12 + 1, field == 'l' ? 1 : 2);
      case 'p' -> out.append(DatePartFunctions.hour(time) < 12 ? "AM" : "PM");
      case 'i' -> out.appendDigits(DatePartFunctions.minute(time), 2);
      case 's', 'S' -> out.appendDigits(DatePartFunctions.second(time), 2);
      default -> out.appendDigits(DatePartFunctions.microsecond(time), 6);
    }
  }

  static String suffix(int dayOfMonth) {
    return switch (dayOfMonth) {
      case 1, 21, 31 -> "st";
      case 2, 22 -> "nd";
      case 3, 23 -> "rd";
      default -> "th";
    };
  }
}
