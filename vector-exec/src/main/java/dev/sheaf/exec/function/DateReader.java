package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.function.DateField.Kind;
import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Dates;
import java.util.List;
import java.util.Set;

/// Reads times in one [DateFormat]. Used by one thread.
final class DateReader {
  static final long NO_MATCH = Long.MIN_VALUE;

  private static final List<String> SHORT_MONTHS = abbreviated(DateFormat.MONTHS);
  private static final List<String> SHORT_DAYS = abbreviated(DateFormat.DAYS);

  private final DateField[] fields;
  private final boolean hasMonth;
  private final boolean hasDay;
  private final boolean hasTimeOfDay;
  private final Cursor cursor = new Cursor();
  private int year;
  private int month;
  private int day;
  private int dayOfYear;
  private int hour;
  private int afternoon;
  private int minute;
  private int second;
  private int micros;

  DateReader(DateFormat format) {
    if (format.has(Kind::isOfWeek)) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED, "A date cannot be read by the number of its week");
    }
    this.fields = format.fields();
    this.hasMonth = format.has(Set.of(Kind.MONTH, Kind.MONTH_NAME)::contains);
    this.hasDay = format.has(Set.of(Kind.DAY, Kind.DAY_WITH_SUFFIX, Kind.DAY_OF_YEAR)::contains);
    this.hasTimeOfDay = format.hasTimeOfDay();
  }

  static DateReader compile(String source) {
    return new DateReader(DateFormat.compile(source));
  }

  /// The DATETIME, or [#NO_MATCH]. The text may lack the format's time of day, or have one that the
  /// format lacks.
  long read(TextBuilder text) {
    cursor.reset(text.bytes(), 0, text.length());
    year = -1;
    month = hasMonth ? -1 : 1;
    day = hasDay ? -1 : 1;
    dayOfYear = -1;
    hour = afternoon = minute = second = micros = 0;
    for (int i = 0; i < fields.length && !cursor.atEnd(); i++) {
      cursor.skipSpace();
      if (fields[i].kind() == Kind.LITERAL
          ? fields[i].width() != ' ' && !cursor.take(fields[i].width())
          : !readField(fields[i])) {
        return NO_MATCH;
      }
    }
    if (dayOfYear > 0 && year >= 0 && dayOfYear <= Dates.dayOfYear(Dates.of(year, 12, 31))) {
      long date = Dates.of(year, 1, dayOfYear);
      month = Dates.month(date);
      day = Dates.dayOfMonth(date);
    }
    int hours = hour + afternoon;
    boolean ends = cursor.atEnd() || (!hasTimeOfDay && (cursor.take(' ') || cursor.take('T')));
    if (!ends || !Dates.exists(year, month, day) || hours > 23) {
      return NO_MATCH;
    }
    long seconds = (hours * 60L + minute) * 60 + second;
    return Dates.of(year, month, day) * Dates.DAY + seconds * Dates.SECOND + micros;
  }

  private boolean readField(DateField field) {
    int value = readValue(field);
    switch (field.kind()) {
      case YEAR -> year = value;
      case YEAR_OF_CENTURY -> year = value + (value < 70 ? 2000 : 1900);
      case MONTH -> month = value;
      case MONTH_NAME -> month = value + 1;
      case DAY, DAY_WITH_SUFFIX -> day = value;
      case DAY_OF_YEAR -> dayOfYear = value;
      case HOUR -> hour = value;
      case HOUR_OF_TWELVE -> hour = value % 12;
      case HALF_OF_DAY -> afternoon = value;
      case MINUTE -> minute = value;
      case SECOND -> second = value;
      case FRACTION -> micros = value;
      default -> {} // The weekday follows from the date.
    }
    return value >= 0;
  }

  /// Negative if the field is not there.
  private int readValue(DateField field) {
    return switch (field.kind()) {
      case YEAR -> cursor.takeNumber(4, 4);
      case YEAR_OF_CENTURY -> readBetween(0, 99);
      case DAY_OF_YEAR -> cursor.takeNumber(1, 3);
      case FRACTION -> cursor.takeMicros();
      case MONTH_NAME -> readName(field.width() > 0 ? SHORT_MONTHS : DateFormat.MONTHS);
      case DAY_NAME -> readName(field.width() > 0 ? SHORT_DAYS : DateFormat.DAYS);
      case HALF_OF_DAY -> cursor.takeWord("am") ? 0 : cursor.takeWord("pm") ? 12 : -1;
      case HOUR_OF_TWELVE -> readBetween(1, 12);
      case DAY_WITH_SUFFIX -> {
        int number = readBetween(1, 31);
        yield cursor.takeWord(DateFormat.suffix(number)) ? number : -1;
      }
      default -> readBetween(0, 59);
    };
  }

  private int readBetween(int least, int most) {
    int number = cursor.takeNumber(1, 2);
    return number >= least && number <= most ? number : -1;
  }

  private int readName(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      if (cursor.takeWord(names.get(i))) {
        return i;
      }
    }
    return -1;
  }

  private static List<String> abbreviated(List<String> names) {
    return names.stream().map(name -> name.substring(0, 3)).toList();
  }
}
