package dev.sheaf.external.value;

import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Dates;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Rewrites a number or a date from a local spelling into the one that SQL reads. Used by one
/// thread.
final class Respeller {
  private static final int LONGEST = 80;

  /// Spreadsheets and C agree on the century of two digits outside this range.
  private static final int FIRST_DOUBTFUL_YEAR = 30;

  private static final int LAST_DOUBTFUL_YEAR = 68;

  private static final List<String> MONTHS = namesOf(Month.values());
  private static final List<String> WEEKDAYS = namesOf(DayOfWeek.values());

  private final TextBuilder ascii = new TextBuilder();
  private final TextBuilder out = new TextBuilder();
  private final Cursor cursor = new Cursor();
  private final @Nullable Integer firstYear;
  private final int[] parts = new int[3];
  private final int[] widths = new int[3];
  private boolean hadDoubtfulYear;
  private boolean isCustomary;

  Respeller(@Nullable Integer firstYear) {
    this.firstYear = firstYear;
  }

  /// Takes the value that is to be rewritten. False if it cannot be a number or a date.
  boolean take(byte[] bytes, int start, int length) {
    if (length > LONGEST) {
      return false;
    }
    ascii.clear();
    for (int at = start; at < start + length; at++) {
      if (bytes[at] < 0) {
        return takeLookalikes(new String(bytes, at, start + length - at, StandardCharsets.UTF_8));
      }
      ascii.append(bytes[at]);
    }
    return true;
  }

  /// The last rewriting.
  TextBuilder result() {
    return out;
  }

  /// Whether the last date had a year of two digits that may be in either century.
  boolean hadDoubtfulYear() {
    return hadDoubtfulYear;
  }

  boolean rewrite(Convention convention) {
    out.clear();
    cursor.reset(ascii.bytes(), 0, ascii.length());
    return switch (convention) {
      case POINT -> number('.', ',');
      case COMMA -> number(',', '.');
      case DMY, MDY, YMD -> date(convention) && time();
    };
  }

  private boolean takeLookalikes(String rest) {
    for (int i = 0; i < rest.length(); i++) {
      char next = rest.charAt(i);
      int plain =
          switch (next) {
            case '\u2212' -> '-';
            case '\u00A0', '\u2009', '\u202F' -> ' ';
            case '\u2019' -> '\'';
            default -> next > '\uFF00' && next < '\uFF5F' ? next - '\uFF00' + ' ' : next;
          };
      if (plain > Byte.MAX_VALUE) {
        return false;
      }
      ascii.append(plain);
    }
    return true;
  }

  private boolean number(char mark, char grouper) {
    boolean bracketed = cursor.take('(');
    boolean plus = !bracketed && cursor.take('+');
    boolean minus = !bracketed && !plus && cursor.take('-');
    out.append(plus ? '+' : bracketed || minus ? '-' : ' ');
    int whole = copyDigits();
    if (whole > 0 && whole <= 3 && out.bytes()[1] != '0' && !copyGroups(grouper, whole)) {
      return false;
    }
    if (cursor.take(mark)) {
      out.append('.');
      if (copyDigits() == 0 && (whole == 0 || mark == ',')) {
        return false;
      }
    } else if (whole == 0) {
      return false;
    }
    if (cursor.takeWord("e")) {
      out.append('e').append(!cursor.take('+') && cursor.take('-') ? '-' : '+');
      if (copyDigits() == 0) {
        return false;
      }
    }
    if (!bracketed && !plus && !minus && cursor.take('-')) {
      out.bytes()[0] = '-';
    }
    return (!bracketed || cursor.take(')')) && cursor.atEnd();
  }

  /// Groups have three digits. In India all but the last have two.
  private boolean copyGroups(char usual, int first) {
    int grouper =
        cursor.take(usual) ? usual : cursor.take(' ') ? ' ' : cursor.take('\'') ? '\'' : 0;
    int size = grouper == 0 ? 3 : copyDigits();
    boolean isIndian = grouper == ',' && size == 2 && first <= 2;
    while (grouper != 0 && size == (isIndian ? 2 : 3) && cursor.take(grouper)) {
      size = copyDigits();
    }
    return size == 3;
  }

  private int copyDigits() {
    int count = 0;
    for (int digit = cursor.takeDigit(); digit >= 0; digit = cursor.takeDigit(), count++) {
      out.append('0' + digit);
    }
    return count;
  }

  private boolean date(Convention order) {
    if (takeName(WEEKDAYS) > 0) {
      var _ = cursor.take(',');
      cursor.skipSpace();
    }
    int namedAt = -1;
    int joiner = 0;
    for (int i = 0; i < parts.length; i++) {
      int next = i == 0 ? 0 : takeJoiner();
      if (i == 2 && namedAt < 0 && (next != joiner || next == ' ' || next == 0)) {
        return false;
      }
      joiner = next;
      int from = cursor.position();
      parts[i] = cursor.takeNumber(1, 4);
      widths[i] = cursor.position() - from;
      if (parts[i] < 0 && namedAt < 0 && i < 2) {
        namedAt = i;
        parts[i] = takeName(MONTHS);
      } else if (i < 2) {
        var _ =
            cursor.takeWord("st")
                || cursor.takeWord("nd")
                || cursor.takeWord("rd")
                || cursor.takeWord("th");
      }
    }
    // Where the spelling shows the order, it holds under every convention.
    Convention shown =
        widths[0] == 4
            ? Convention.YMD
            : namedAt == 0
                ? Convention.MDY
                : namedAt == 1 && (order != Convention.YMD || widths[2] == 4)
                    ? Convention.DMY
                    : order;
    int year = shown == Convention.YMD ? 0 : 2;
    int month = shown == Convention.MDY ? 0 : 1;
    int day = 3 - year - month;
    // With a short year, 1.2.10 and 1-2-10 are more likely a version and a code.
    boolean isYear =
        widths[year] == 4
            || (widths[year] == 2
                && (joiner == '/' || namedAt >= 0 || widths[month] + widths[day] == 4));
    int fullYear = widths[year] == 4 ? parts[year] : fullYear(parts[year]);
    hadDoubtfulYear =
        widths[year] == 2
            && firstYear == null
            && parts[year] >= FIRST_DOUBTFUL_YEAR
            && parts[year] <= LAST_DOUBTFUL_YEAR;
    if (!isYear
        || widths[month] > 2
        || widths[day] > 2
        || !Dates.exists(fullYear, parts[month], parts[day])) {
      return false;
    }
    out.appendDigits(fullYear, 4)
        .append('-')
        .appendDigits(parts[month], 2)
        .append('-')
        .appendDigits(parts[day], 2);
    isCustomary =
        widths[0] == 4
            || (namedAt >= 0 ? shown != Convention.YMD : joiner != '.' || order == Convention.DMY);
    return true;
  }

  /// False for a date that was read in an order that nobody writes with its punctuation.
  boolean wasCustomary() {
    return isCustomary;
  }

  private int fullYear(int twoDigits) {
    int first = Objects.requireNonNullElse(firstYear, 1900 + LAST_DOUBTFUL_YEAR + 1);
    return first + Math.floorMod(twoDigits - first, 100);
  }

  private int takeJoiner() {
    int from = cursor.position();
    int joiner = cursor.take('/') ? '/' : cursor.take('-') ? '-' : cursor.take('.') ? '.' : 0;
    var _ = joiner == 0 && cursor.take(',');
    cursor.skipSpace();
    return joiner == 0 && cursor.position() > from ? ' ' : joiner;
  }

  /// Passes the rest on, with the hour of a twelve-hour clock put right.
  private boolean time() {
    if (cursor.atEnd()) {
      return true;
    }
    int from = cursor.position();
    var _ = cursor.take(',') || cursor.take('T');
    cursor.skipSpace();
    int hour = cursor.position() > from ? cursor.takeNumber(1, 2) : -1;
    int clockStart = cursor.position();
    while (cursor.take(':') || cursor.take('.') || cursor.takeDigit() >= 0) {}
    int clockEnd = cursor.position();
    cursor.skipSpace();
    boolean afternoon = cursor.takeWord("pm");
    if (afternoon || cursor.takeWord("am")) {
      hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
    }
    if (hour < 0) {
      return false;
    }
    out.append(' ').appendDigits(hour, 2).append(ascii.bytes(), clockStart, clockEnd);
    cursor.skipSpace();
    if (cursor.takeWord("gmt")) {
      out.append(cursor.atEnd() ? "Z" : "");
    }
    out.append(ascii.bytes(), cursor.position(), ascii.length());
    return true;
  }

  /// The number, from 1, of the name that comes next in full or in short; or else 0.
  private int takeName(List<String> names) {
    for (int i = 0; i < names.size(); i += 2) {
      if (cursor.takeWord(names.get(i))) {
        var _ =
            cursor.takeWord(names.get(i + 1))
                || (names.get(i).equals("SEP") && cursor.takeWord("t"));
        return i / 2 + 1;
      }
    }
    return 0;
  }

  /// Each name's first three letters, and then its others.
  private static List<String> namesOf(Enum<?>[] values) {
    return Arrays.stream(values)
        .map(Enum::name)
        .flatMap(name -> Stream.of(name.substring(0, 3), name.substring(3)))
        .toList();
  }
}
