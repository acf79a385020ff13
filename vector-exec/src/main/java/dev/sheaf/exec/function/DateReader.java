package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Dates;
import java.util.List;

/// Reads times in one [DateFormat]. Used by one thread.
final class DateReader {
  static final long NO_MATCH = Long.MIN_VALUE;

  private final int[] steps;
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

  private DateReader(DateFormat format) {
    this.steps = format.steps();
    this.hasMonth = format.hasAny("mcMb");
    this.hasDay = format.hasAny("deDj");
    this.hasTimeOfDay = format.hasTimeOfDay();
  }

  static DateReader compile(String source) {
    DateFormat format = DateFormat.compile(source);
    if (format.hasAny("UuVvXx")) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED, "A date cannot be read by its week (%U, %u, %V, %v, %X, %x)");
    }
    return new DateReader(format);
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
    for (int i = 0; i < steps.length && !cursor.atEnd(); i++) {
      cursor.skipSpace();
      if (steps[i] < 0 ? ~steps[i] != ' ' && !cursor.take(~steps[i]) : !readField(steps[i])) {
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

  private boolean readField(int field) {
    int value = readValue(field);
    switch (field) {
      case 'Y' -> year = value;
      case 'y' -> year = value + (value < 70 ? 2000 : 1900);
      case 'm', 'c' -> month = value;
      case 'M', 'b' -> month = value + 1;
      case 'd', 'e', 'D' -> day = value;
      case 'j' -> dayOfYear = value;
      case 'H', 'k' -> hour = value;
      case 'h', 'I', 'l' -> hour = value % 12;
      case 'p' -> afternoon = value;
      case 'i' -> minute = value;
      case 's', 'S' -> second = value;
      case 'f' -> micros = value;
      default -> {} // The weekday follows from the date.
    }
    return value >= 0;
  }

  /// Negative if the field is not there.
  private int readValue(int field) {
    return switch (field) {
      case 'Y' -> cursor.takeNumber(4, 4);
      case 'j' -> cursor.takeNumber(1, 3);
      case 'f' -> cursor.takeMicros();
      case 'M', 'b' -> readName(DateFormat.MONTHS, field == 'b');
      case 'W', 'a' -> readName(DateFormat.DAYS, field == 'a');
      case 'p' -> cursor.takeWord("am") ? 0 : cursor.takeWord("pm") ? 12 : -1;
      case 'h', 'I', 'l' -> readBetween(1, 12);
      case 'D' -> {
        int number = readBetween(1, 31);
        yield cursor.takeWord(DateFormat.suffix(number)) ? number : -1;
      }
      case 'y' -> readBetween(0, 99);
      default -> readBetween(0, 59);
    };
  }

  private int readBetween(int least, int most) {
    int number = cursor.takeNumber(1, 2);
    return number >= least && number <= most ? number : -1;
  }

  private int readName(List<String> names, boolean abbreviated) {
    for (int i = 0; i < names.size(); i++) {
      if (cursor.takeWord(abbreviated ? names.get(i).substring(0, 3) : names.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
