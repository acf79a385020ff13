package dev.sheaf.exec.function;

import com.google.common.collect.ImmutableList;
import dev.sheaf.exec.function.DateField.Kind;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Dates;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/// A format of times, which writes them. [DateReader] reads them.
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

  private final DateField[] fields;

  DateFormat(List<DateField> fields) {
    this.fields = fields.toArray(DateField[]::new);
  }

  /// From MySQL's notation, such as `%Y-%m-%d %H:%i:%s`.
  public static DateFormat compile(String format) {
    return new DateFormat(DateNotations.mySql(format));
  }

  public boolean hasTimeOfDay() {
    return has(Kind::isOfTime);
  }

  boolean has(Predicate<Kind> test) {
    return Arrays.stream(fields).map(DateField::kind).anyMatch(test);
  }

  DateField[] fields() {
    return fields;
  }

  TextBuilder format(long time, TextBuilder out) {
    long day = Dates.dayOf(time);
    int year = Dates.year(day);
    int month = Dates.month(day);
    int dayOfMonth = Dates.dayOfMonth(day);
    int seconds = (int) (Dates.timeOfDay(time) / Dates.SECOND);
    for (DateField field : fields) {
      Kind kind = field.kind();
      if (kind == Kind.LITERAL) {
        out.append(field.width());
        continue;
      }
      int number =
          switch (kind) {
            case YEAR -> year;
            case MONTH -> month;
            case DAY -> dayOfMonth;
            case HOUR -> seconds / 3600;
            case MINUTE -> seconds / 60 % 60;
            case SECOND -> seconds % 60;
            default -> -1;
          };
      if (number < 0) {
        formatRare(field, day, time, out);
      } else if (field.width() == 2) {
        Words.append(out, twoDigits(number), 2);
      } else if (field.width() == 4) {
        Words.append(out, twoDigits(number / 100) | twoDigits(number % 100) << 16, 4);
      } else {
        out.appendDigits(number, field.width());
      }
    }
    return out;
  }

  static String suffix(int dayOfMonth) {
    return switch (dayOfMonth) {
      case 1, 21, 31 -> "st";
      case 2, 22 -> "nd";
      case 3, 23 -> "rd";
      default -> "th";
    };
  }

  /// Appends the first `most` letters of an English name, or all of them for 0.
  static TextBuilder appendName(String name, int most, TextBuilder out) {
    for (int i = 0; i < (most == 0 ? name.length() : most); i++) {
      out.append(name.charAt(i));
    }
    return out;
  }

  private static long twoDigits(int number) {
    return (number / 10 | number % 10 << 8) + 0x3030L;
  }

  private static TextBuilder formatRare(DateField field, long day, long time, TextBuilder out) {
    int width = field.width();
    long hour = DatePartFunctions.hour(time);
    return switch (field.kind()) {
      case YEAR_OF_CENTURY -> out.appendDigits(Dates.year(day) % 100, width);
      case MONTH_NAME -> appendName(MONTHS.get(Dates.month(day) - 1), width, out);
      case DAY_WITH_SUFFIX ->
          appendName(
              suffix(Dates.dayOfMonth(day)), 0, out.appendDigits(Dates.dayOfMonth(day), width));
      case DAY_OF_YEAR -> out.appendDigits(Dates.dayOfYear(day), width);
      case DAY_NAME -> appendName(DAYS.get(Dates.weekday(day)), width, out);
      case WEEKDAY -> out.appendDigits(Dates.weekday(day + 1), width);
      case ISO_WEEKDAY -> out.appendDigits(Dates.weekday(day) + 1L, width);
      case SUNDAY_WEEK, MONDAY_WEEK, WHOLE_SUNDAY_WEEK, ISO_WEEK ->
          out.appendDigits(
              DatePartFunctions.week(day, field.kind().compareTo(Kind.SUNDAY_WEEK)), width);
      case YEAR_OF_SUNDAY_WEEK ->
          out.appendDigits(Math.max(0, DatePartFunctions.yearOfWeek(day, 2)), width);
      case YEAR_OF_ISO_WEEK ->
          out.appendDigits(Math.max(0, DatePartFunctions.yearOfWeek(day, 3)), width);
      case HOUR_OF_TWELVE -> out.appendDigits((hour + 11) % 12 + 1, width);
      case HALF_OF_DAY -> out.append(hour < 12 ? 'A' : 'P').append('M');
      case FRACTION -> {
        int end = out.length() + width;
        out.appendDigits(DatePartFunctions.microsecond(time), 6);
        yield width <= 6 ? out.truncate(end) : out.appendDigits(0, width - 6);
      }
      default -> throw new IllegalArgumentException(field + " is no rare field");
    };
  }
}
