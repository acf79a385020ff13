package dev.sheaf.exec.function;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.function.DateField.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Reads the ways in which a [DateFormat] may be written.
final class DateNotations {
  private static final int LONGEST = 1000;

  /// The formats in Java's notation that StarRocks and Doris also take where MySQL's is expected.
  private static final Set<String> JODA_ALIASES =
      Set.of("yyyyMMdd", "yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss");

  private static final Map<String, String> TERADATA_WORDS =
      ImmutableMap.<String, String>builder()
          .put("yyyy", "%Y")
          .put("yy", "%y")
          .put("mm", "%m")
          .put("dd", "%d")
          .put("hh24", "%H")
          .put("hh", "%h")
          .put("mi", "%i")
          .put("ss", "%s")
          .put("am", "%p")
          .put("pm", "%p")
          .buildOrThrow();

  private DateNotations() {}

  /// Such as `%Y-%m-%d %H:%i:%s`.
  static List<DateField> mySql(String format) {
    if (JODA_ALIASES.contains(format)) {
      return joda(format);
    }
    List<DateField> fields = new ArrayList<>();
    byte[] bytes = toBytes(format);
    for (int at = 0; at < bytes.length; at++) {
      boolean specifier = bytes[at] == '%' && at + 1 < bytes.length;
      int next = bytes[specifier ? ++at : at];
      if (specifier && (next == 'T' || next == 'r')) {
        fields.addAll(mySql(next == 'T' ? "%H:%i:%s" : "%h:%i:%s %p"));
      } else {
        fields.add(specifier ? mySqlField(next) : Kind.LITERAL.of(next));
      }
    }
    return fields;
  }

  /// Such as `yyyy-MM-dd'T'HH:mm:ss.SSS`.
  static List<DateField> joda(String format) {
    List<DateField> fields = new ArrayList<>();
    byte[] bytes = toBytes(format);
    boolean quoted = false;
    for (int at = 0, count; at < bytes.length; at += count) {
      byte next = bytes[at];
      int run = 1;
      while (at + run < bytes.length && bytes[at + run] == next) {
        run++;
      }
      boolean isField = !quoted && next > 0 && Character.isLetter(next);
      count = isField ? run : next == '\'' ? Math.min(run, 2) : 1;
      if (next == '\'' && count == 1) {
        quoted = !quoted;
      } else {
        fields.add(isField ? jodaField(next, count) : Kind.LITERAL.of(next));
      }
    }
    return fields;
  }

  /// Such as `yyyy/mm/dd hh24:mi:ss`.
  static List<DateField> teradata(String format) {
    StringBuilder mySql = new StringBuilder();
    String rest = Ascii.toLowerCase(format);
    while (!rest.isEmpty() && mySql.length() <= LONGEST) {
      String word =
          TERADATA_WORDS.keySet().stream()
              .filter(rest::startsWith)
              .findFirst()
              .orElse(rest.substring(0, 1));
      if (word.length() == 1 && !" \r\n\t-/,.;:".contains(word)) {
        throw Choices.invalid(format, "a format such as 'yyyy-mm-dd hh24:mi:ss'");
      }
      mySql.append(TERADATA_WORDS.getOrDefault(word, word));
      rest = rest.substring(word.length());
    }
    return mySql(mySql.toString());
  }

  private static byte[] toBytes(String format) {
    byte[] bytes = format.getBytes(StandardCharsets.UTF_8);
    if (bytes.length > LONGEST) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED, "A format of times may have at most " + LONGEST + " bytes");
    }
    return bytes;
  }

  private static DateField mySqlField(int letter) {
    return switch (letter) {
      case 'Y' -> Kind.YEAR.of(4);
      case 'y' -> Kind.YEAR_OF_CENTURY.of(2);
      case 'm' -> Kind.MONTH.of(2);
      case 'c' -> Kind.MONTH.of(1);
      case 'M' -> Kind.MONTH_NAME.of(0);
      case 'b' -> Kind.MONTH_NAME.of(3);
      case 'd' -> Kind.DAY.of(2);
      case 'e' -> Kind.DAY.of(1);
      case 'D' -> Kind.DAY_WITH_SUFFIX.of(1);
      case 'j' -> Kind.DAY_OF_YEAR.of(3);
      case 'W' -> Kind.DAY_NAME.of(0);
      case 'a' -> Kind.DAY_NAME.of(3);
      case 'w' -> Kind.WEEKDAY.of(1);
      case 'U' -> Kind.SUNDAY_WEEK.of(2);
      case 'u' -> Kind.MONDAY_WEEK.of(2);
      case 'V' -> Kind.WHOLE_SUNDAY_WEEK.of(2);
      case 'v' -> Kind.ISO_WEEK.of(2);
      case 'X' -> Kind.YEAR_OF_SUNDAY_WEEK.of(4);
      case 'x' -> Kind.YEAR_OF_ISO_WEEK.of(4);
      case 'H' -> Kind.HOUR.of(2);
      case 'k' -> Kind.HOUR.of(1);
      case 'h', 'I' -> Kind.HOUR_OF_TWELVE.of(2);
      case 'l' -> Kind.HOUR_OF_TWELVE.of(1);
      case 'p' -> Kind.HALF_OF_DAY.of(0);
      case 'i' -> Kind.MINUTE.of(2);
      case 's', 'S' -> Kind.SECOND.of(2);
      case 'f' -> Kind.FRACTION.of(6);
      default -> Kind.LITERAL.of(letter);
    };
  }

  private static DateField jodaField(byte letter, int count) {
    return switch (letter) {
      case 'y', 'Y' -> (count == 2 ? Kind.YEAR_OF_CENTURY : Kind.YEAR).of(count);
      case 'M' -> count < 3 ? Kind.MONTH.of(count) : Kind.MONTH_NAME.of(count == 3 ? 3 : 0);
      case 'd' -> Kind.DAY.of(count);
      case 'D' -> Kind.DAY_OF_YEAR.of(count);
      case 'E' -> Kind.DAY_NAME.of(count <= 3 ? 3 : 0);
      case 'e' -> Kind.ISO_WEEKDAY.of(count);
      case 'w' -> Kind.ISO_WEEK.of(count);
      case 'x' -> Kind.YEAR_OF_ISO_WEEK.of(count);
      case 'H' -> Kind.HOUR.of(count);
      case 'h' -> Kind.HOUR_OF_TWELVE.of(count);
      case 'a' -> Kind.HALF_OF_DAY.of(0);
      case 'm' -> Kind.MINUTE.of(count);
      case 's' -> Kind.SECOND.of(count);
      case 'S' -> Kind.FRACTION.of(count);
      default ->
          throw Choices.invalid(
              Character.toString(letter),
              "a letter of a format; use those of yMdDEewxHhamsS, or put it in quotes");
    };
  }
}
