package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.server.node.Node;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// A statement at a limit runs through the whole engine, and one past it is refused.
class NestingLimitsTest {
  private static Node node;
  private static SqlClient client;

  /// `sql` makes a statement of a given size, which at `largest` gives `answer`.
  private record Shape(
      String name, IntFunction<String> sql, int largest, String answer, int refused, String why) {}

  @BeforeAll
  static void start(@TempDir Path folder) {
    node = Node.start(SqlClient.config(folder));
    client = new SqlClient(node.openSession());
    client.run("CREATE TABLE t AS SELECT CAST(1 AS BIGINT) AS a");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @TestFactory
  Stream<DynamicTest> shapes() {
    return Stream.of(
            new Shape(
                "scalar subqueries",
                n -> "SELECT " + "(SELECT ".repeat(n) + "a" + ")".repeat(n) + " FROM t",
                31,
                "1",
                32,
                "Queries nest more than 32"),
            new Shape(
                "subqueries that each read the outermost row",
                n ->
                    "SELECT a FROM t top"
                        + " WHERE EXISTS (SELECT 1 FROM t".repeat(n)
                        + " WHERE a = top.a"
                        + ")".repeat(n),
                31,
                "1",
                32,
                "Queries nest more than 32"),
            new Shape(
                "expressions across subqueries",
                n -> "SELECT " + "(SELECT ".repeat(n) + "1" + (" + 1".repeat(90) + ")").repeat(n),
                2,
                "181",
                30,
                "more than 200 levels"),
            new Shape(
                "subqueries side by side",
                n -> "SELECT greatest(" + list(n, "(SELECT max(a) + %d FROM t)", ", ") + ")",
                256,
                "256",
                257,
                "at most 256 subqueries"),
            new Shape(
                "inner joins",
                n -> "SELECT count(*) FROM t" + list(n - 1, " JOIN t t%d USING (a)", ""),
                256,
                "1",
                257,
                "at most 256 tables"),
            new Shape(
                "full joins",
                n -> "SELECT a FROM t" + list(n - 1, " FULL JOIN t t%d USING (a)", ""),
                100,
                "1",
                257,
                "at most 256 tables"),
            new Shape(
                "joins in parentheses",
                n ->
                    "SELECT count(*) FROM "
                        + list(n, "(t t%d JOIN ", "")
                        + "t"
                        + " USING (a))".repeat(n),
                190,
                "1",
                5_000,
                "more than 200 levels"),
            new Shape(
                "parentheses around a subquery",
                n -> "SELECT " + "(".repeat(n) + "SELECT 1" + ")".repeat(n),
                190,
                "1",
                201,
                "more than 200 levels"),
            new Shape(
                "CASE in a subquery in parentheses",
                n ->
                    "SELECT ((SELECT "
                        + "CASE ".repeat(n)
                        + "1"
                        + " WHEN 1 THEN 1 END".repeat(n)
                        + "))",
                190,
                "1",
                20_000,
                "more than 200 levels"),
            new Shape(
                "UNION ALL",
                n ->
                    "SELECT count(*) FROM ("
                        + list(n, "SELECT a + %d FROM t", " UNION ALL ")
                        + ") u",
                1_000,
                "1000",
                10_000,
                "more than 10000 SELECTs"),
            new Shape(
                "set operators that take turns",
                n ->
                    "SELECT a FROM t"
                        + " EXCEPT SELECT 2 UNION ALL SELECT a FROM t WHERE a = 2".repeat(n),
                140,
                "1",
                3_000,
                "more than 600 levels deep"),
            new Shape(
                "a chain of common tables",
                n -> chain(n, "SELECT a + 1 AS a FROM c%d"),
                290,
                "291",
                5_000,
                "more than 600 levels deep"),
            new Shape(
                "a chain of common tables that each repeat a column",
                n -> chain(n, "SELECT a * a AS a FROM c%d WHERE a + a > 0"),
                190,
                "1",
                5_000,
                "more than 600 levels deep"),
            new Shape(
                "common tables that are each read twice",
                n -> chain(n, "SELECT a FROM c%1$d JOIN c%1$d again USING (a)"),
                200,
                "1",
                1_000,
                "more than 600 levels deep"),
            new Shape(
                "correlated common tables that double",
                n ->
                    "SELECT ("
                        + chain(n, "SELECT a FROM c%1$d JOIN c%1$d again USING (a)")
                            .replace("a FROM t", "t.a")
                        + ") FROM t",
                5,
                "1",
                60,
                "more than 200000 operators"),
            new Shape(
                "subscripts",
                n -> "SELECT " + "[1][".repeat(n) + "a" + "]".repeat(n) + " FROM t",
                90,
                "1",
                5_000,
                "more than 200 levels"),
            new Shape(
                "types",
                n -> "SELECT CAST(NULL AS " + "ARRAY<".repeat(n) + "INT" + ">".repeat(n) + ")",
                15,
                "NULL",
                20_000,
                "more than 200 levels"),
            new Shape(
                "grouping sets",
                n ->
                    "SELECT a FROM t GROUP BY " + "GROUPING SETS (".repeat(n) + "a" + ")".repeat(n),
                190,
                "1",
                5_000,
                "more than 200 levels"),
            new Shape(
                "windows",
                n ->
                    "SELECT greatest("
                        + list(n, "rank() OVER (ORDER BY a + %d)", ", ")
                        + ") FROM t",
                250,
                "1",
                4_000,
                "more than 600 levels deep"))
        .map(
            shape ->
                DynamicTest.dynamicTest(
                    shape.name(),
                    () -> {
                      assertThat(client.run(shape.sql().apply(shape.largest())).lines())
                          .containsExactly(shape.answer());
                      assertRefused(shape.sql().apply(shape.refused()), shape.why());
                    }));
  }

  @Test
  void viewsNestAsQueriesDo() {
    client.run("CREATE VIEW v0 AS SELECT a FROM t");
    String next = "CREATE VIEW v%d AS SELECT a + 1 AS a FROM v%d";
    IntStream.range(0, 30).forEach(view -> client.run(next.formatted(view + 1, view)));
    assertThat(client.run("SELECT * FROM v30").lines()).containsExactly("31");
    assertRefused(next.formatted(31, 30), "Queries nest more than 32");
  }

  @Test
  void viewsCannotMultiplyWithoutEnd() {
    client.run("CREATE VIEW w0 AS SELECT a FROM t");
    IntFunction<String> tenfold =
        view ->
            "CREATE VIEW w%d AS ".formatted(view)
                + list(10, "SELECT a FROM w" + (view - 1), " UNION ALL ");
    IntStream.rangeClosed(1, 3).forEach(view -> client.run(tenfold.apply(view)));
    assertThat(client.run("SELECT count(*) FROM w3").lines()).containsExactly("1000");
    assertRefused(tenfold.apply(4), "more than 10000 SELECTs");
  }

  private static void assertRefused(String sql, String message) {
    assertThatThrownBy(() -> client.run(sql))
        .hasFieldOrPropertyWithValue("code", ErrorCode.LIMIT_EXCEEDED)
        .hasMessageContaining(message);
  }

  /// Each common table is `step` over the one before.
  private static String chain(int length, String step) {
    return IntStream.range(0, length)
        .mapToObj(table -> ", c%d AS (%s)".formatted(table + 1, step.formatted(table)))
        .collect(
            Collectors.joining("", "WITH c0 AS (SELECT a FROM t)", " SELECT a FROM c" + length));
  }

  private static String list(int count, String format, String separator) {
    return IntStream.range(0, count)
        .mapToObj(format::formatted)
        .collect(Collectors.joining(separator));
  }
}
