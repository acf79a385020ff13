package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.parse.Parser;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Long statements are planned, and deep ones are refused before the stack overflows.
class LargeStatementsTest {
  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTable() {
    catalog.create(
        "CREATE TABLE t (a INT, b DOUBLE) DISTRIBUTED BY HASH (a)"
            + " PARTITION BY RANGE (a) (START (0) END (200000) EVERY (100))");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      ignoreLeadingAndTrailingWhitespace = false,
      value = {
        "SELECT |(|b|)| FROM t",
        "SELECT |abs(|b|)| FROM t",
        "SELECT |NOT |b|| FROM t",
        "SELECT |- |b|| FROM t",
        "SELECT |b + |b|| FROM t",
        "SELECT ||b| IS NULL| FROM t",
        "SELECT |CASE WHEN a = 1 THEN |b| END| FROM t",
        "SELECT |CASE |1| WHEN 1 THEN 1 END| FROM t",
        "SELECT |(b > 0 AND |b|)| FROM t",
        "|(|SELECT 1|)|",
        "SELECT * FROM |(SELECT b + b AS b FROM |t| WHERE b > 1) d|",
        "SELECT * FROM |(SELECT max(b) AS b FROM |t| GROUP BY b ORDER BY 1 LIMIT 9) d|"
      })
  void nestingHasALimit(String start, String open, String core, String close, String end) {
    IntFunction<String> nested =
        depth ->
            Stream.of(start, repeat(open, depth), core, repeat(close, depth), end)
                .filter(Objects::nonNull)
                .collect(Collectors.joining());
    boolean nestsQueries = (open + core).contains("SELECT");
    assertThat(catalog.explain(nested.apply(nestsQueries ? 31 : 195))).isNotEmpty();
    assertRefused(nested.apply(nestsQueries ? 32 : 201), "levels deep");
    assertRefused(nested.apply(20_000), "more than 200 levels");
  }

  @Test
  void statementsAndIntervalsNestNoDeeper() {
    assertRefused("EXPLAIN ".repeat(20_000) + "SELECT 1", "more than 200 levels");
    assertRefused(
        "SELECT " + "INTERVAL ".repeat(20_000) + "1" + " DAY".repeat(20_000),
        "more than 200 levels");
  }

  @Test
  void longListsBecomeOneDomain() {
    for (String condition :
        List.of(
            "a IN (" + join(100_000, "%d", ", ") + ")",
            join(20_000, "a = %d", " OR "),
            "NOT (" + join(20_000, "a <> %d", " AND ") + ")")) {
      assertThat(catalog.explain("SELECT b FROM t WHERE " + condition))
          .doesNotContain("FILTER")
          .anyMatch(line -> line.startsWith("PREDICATES: a IN (0, 2, 4, "));
    }
    assertThat(catalog.explain("SELECT b FROM t WHERE " + join(20_000, "a <> %d", " AND ")))
        .anyMatch(line -> line.startsWith("PREDICATES: a NOT IN (0, 2, 4, "));
  }

  @Test
  void aLongValuesListIsOneOperator() {
    assertThat(catalog.explain("VALUES " + join(50_000, "(%d, 1.5)", ", ")))
        .contains("VALUES rows=50000");
  }

  @Test
  void tokensHaveALimit() {
    assertRefused("SELECT 1" + ",1".repeat(Parser.MAX_TOKENS / 2), "more than 1000000 tokens");
  }

  private void assertRefused(String sql, String message) {
    assertThatThrownBy(() -> catalog.plan(sql))
        .hasFieldOrPropertyWithValue("code", ErrorCode.LIMIT_EXCEEDED)
        .hasMessageContaining(message);
  }

  private static String repeat(String text, int times) {
    return text == null ? "" : text.repeat(times);
  }

  private static String join(int count, String format, String separator) {
    return IntStream.range(0, count)
        .mapToObj(index -> format.formatted(2 * index))
        .collect(Collectors.joining(separator));
  }
}
