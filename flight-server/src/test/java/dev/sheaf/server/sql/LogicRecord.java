package dev.sheaf.server.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// One statement or query of SQLite's sqllogictest corpus.
///
/// @param header the words of its first line, such as `query III rowsort`
/// @param expected one line for each value, or one line with their number and hash
/// @param skipped whether the corpus's `skipif` and `onlyif` leave it out for MySQL
record LogicRecord(
    int line, List<String> header, String sql, List<String> expected, boolean skipped) {
  private static final String ENGINE = "mysql";
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
  private static final Pattern HASHED = Pattern.compile("\\d+ values hashing to \\p{XDigit}+");

  static List<LogicRecord> parse(List<String> lines) {
    List<LogicRecord> records = new ArrayList<>();
    boolean skipped = false;
    for (int at = 0; at < lines.size(); at++) {
      List<String> words = WORDS.splitToList(lines.get(at));
      switch (words.isEmpty() || words.getFirst().startsWith("#") ? "" : words.getFirst()) {
        case "", "hash-threshold" -> {}
        case "halt" -> {
          if (!skipped) {
            return records;
          }
          skipped = false;
        }
        case "skipif" -> skipped |= words.get(1).equals(ENGINE);
        case "onlyif" -> skipped |= !words.get(1).equals(ENGINE);
        case "statement", "query" -> {
          int end = at;
          while (end < lines.size() && !lines.get(end).isEmpty()) {
            end++;
          }
          List<String> body = lines.subList(at + 1, end);
          int divider = body.contains("----") ? body.indexOf("----") : body.size();
          String sql = String.join("\n", body.subList(0, divider));
          List<String> expected = body.subList(Math.min(divider + 1, body.size()), body.size());
          records.add(new LogicRecord(at + 1, words, sql, expected, skipped));
          skipped = false;
          at = end;
        }
        default -> throw new IllegalArgumentException("Line " + (at + 1) + ": " + lines.get(at));
      }
    }
    return records;
  }

  boolean isQuery() {
    return header.getFirst().equals("query");
  }

  /// Runs `text` in place of the record's own. Empty if all went as the record says.
  Optional<String> check(SqlClient client, String text) {
    boolean mustFail = !isQuery() && header.get(1).equals("error");
    SqlClient.Result result;
    try {
      result = client.run(text);
    } catch (SheafException e) {
      return mustFail && e.code() != ErrorCode.INTERNAL
          ? Optional.empty()
          : Optional.of(e.code() + ": " + e.getMessage());
    }
    if (!isQuery()) {
      return mustFail ? Optional.of("no error") : Optional.empty();
    }
    if (result.fields().size() != header.get(1).length()) {
      return Optional.of(result.fields().size() + " columns");
    }
    List<String> values = values(result);
    boolean hashed = expected.size() == 1 && HASHED.matcher(expected.getFirst()).matches();
    List<String> actual = hashed ? List.of(hash(values)) : values;
    return actual.equals(expected)
        ? Optional.empty()
        : Optional.of("got " + actual + " for " + expected);
  }

  private List<String> values(SqlClient.Result result) {
    String letters = header.get(1);
    List<String[]> rows = new ArrayList<>();
    for (List<Value> row : result.rows()) {
      String[] texts = new String[row.size()];
      Arrays.setAll(
          texts, at -> format(row.get(at), result.fields().get(at).type(), letters.charAt(at)));
      rows.add(texts);
    }
    String order = header.size() > 2 ? header.get(2) : "nosort";
    if (order.equals("rowsort")) {
      rows.sort(Arrays::compare);
    }
    Stream<String> values = rows.stream().flatMap(Arrays::stream);
    return (order.equals("valuesort") ? values.sorted() : values).toList();
  }

  /// As the corpus's own driver does: `I` drops a fraction, `R` keeps three places, and both read a
  /// word as 0.
  private static String format(Value value, DataType type, char letter) {
    if (value.isNull()) {
      return "NULL";
    }
    if (letter != 'T' && value instanceof Value.Bytes(byte[] word) && Character.isLetter(word[0])) {
      return format(Value.of(0), DataType.INT, letter);
    }
    if (letter == 'T' || value instanceof Value.Bytes) {
      String text = ValueText.format(value, type);
      return text.isEmpty() ? "(empty)" : text.replaceAll("[^ -~]", "@");
    }
    BigDecimal number =
        value instanceof Value.Real(double real)
            ? new BigDecimal(real)
            : new BigDecimal(value.asBigInteger(), type.scale());
    return letter == 'I'
        ? number.toBigInteger().toString()
        : number.setScale(3, RoundingMode.HALF_EVEN).toPlainString();
  }

  @SuppressWarnings("deprecation") // The corpus chose MD5.
  private static String hash(List<String> values) {
    String lines = values.stream().map(value -> value + "\n").collect(Collectors.joining());
    return values.size() + " values hashing to " + Hashing.md5().hashString(lines, UTF_8);
  }
}
