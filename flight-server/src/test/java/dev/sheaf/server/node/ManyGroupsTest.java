package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Groups by keys that are too many, or too wide, for the SQL files. Each stands for a small
/// integer, and grouping by that must give the same.
class ManyGroupsTest {
  @TempDir static Path folder;

  private static Node node;

  @BeforeAll
  static void load() {
    node = Node.start(Sql.config(folder).withMemory(512 << 20));
    Sql sql = new Sql(node);
    sql.update("CREATE TABLE t (n INT, k INT, page VARCHAR, wide BIGINT, other BIGINT)");
    // Each segment has a dictionary of its own, and shares half of it with the next.
    for (int segment = 0; segment < 3; segment++) {
      sql.update(
          """
          INSERT INTO t
          SELECT n, k, concat('https://example.org/', lpad(CAST(k AS VARCHAR), 7, '0')),
            if(k IS NULL, NULL, hash(k)), hash(n %% 3)
          FROM (
            SELECT n, if(n %% 1000 = 7, NULL, %d + pmod(hash(n DIV 2), 60000)) AS k
            FROM generate_series(%d, %d) s (n)) d
          """
              .formatted(30_000 * segment, 240_000 * segment, 240_000 * (segment + 1) - 1));
    }
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  /// The limits leave room for all the strings, for some of them, and for nothing.
  @ParameterizedTest
  @CsvSource({"page, 0", "page, 40000000", "page, 1", "wide, 0", "wide, 1"})
  void groupsAreThoseOfTheIntegers(String key, long memoryLimit) {
    List<String> queries =
        List.of(
            "SELECT count(*) c, sum(n) s FROM t GROUP BY @",
            "SELECT count(*) c, max(k) s FROM t GROUP BY @, n % 5",
            "SELECT count(*) c, min(n) s FROM t GROUP BY other, @",
            "SELECT count(DISTINCT other) c, sum(n) s FROM t GROUP BY @",
            "SELECT count(DISTINCT @) c, 1 s FROM t GROUP BY n % 7");
    Sql plain = new Sql(node);
    Sql limited = new Sql(node);
    limited.update("SET query_mem_limit = " + memoryLimit);
    for (String query : queries) {
      String summary = "SELECT count(*), sum(c), bit_xor(hash(c, s)) FROM (%s) g".formatted(query);
      assertThat(limited.rows(summary.replace("@", key)))
          .as(query)
          .isEqualTo(plain.rows(summary.replace("@", "k")));
    }
  }

  /// One key has the value that marks a free slot, and comes after the table has changed its form.
  @ParameterizedTest
  @CsvSource({"300, 1", "300, 3", "50000, 1", "50000, 3"})
  void sparseKeysThatRepeatAreEachOneGroup(int keys, int threads) {
    Sql sql = new Sql(node);
    sql.update("SET max_threads = " + threads);
    String query =
        """
        SELECT count(*), sum(c), bit_xor(hash(c, s)) FROM (
          SELECT count(*) c, sum(n) s FROM generate_series(0, 999999) s (n)
          GROUP BY if(n IN (900000, 950000), %s, %s)) g
        """;
    String small = "pmod(hash(n), %d)".formatted(keys);
    assertThat(sql.rows(query.formatted("-7106895602483764095", "hash(" + small + ")")))
        .isEqualTo(sql.rows(query.formatted("-1", small)));
  }

  @Test
  void keysAndExtremesComeBackAsTheyWere() {
    Sql sql = new Sql(node);
    assertThat(
            sql.number(
                """
                SELECT count(*) FROM (SELECT page, wide, min(k) k FROM t GROUP BY page, wide) g
                WHERE CAST(right(page, 7) AS INT) <=> k AND wide <=> if(k IS NULL, NULL, hash(k))
                """))
        .isEqualTo(sql.number("SELECT count(DISTINCT k) + 1 FROM t"))
        .isGreaterThan(100_000);
    assertThat(
            sql.rows(
                """
                SELECT CAST(right(min(page), 7) AS INT), CAST(right(max(page), 7) AS INT)
                FROM t GROUP BY n % 997 ORDER BY n % 997
                """))
        .isEqualTo(sql.rows("SELECT min(k), max(k) FROM t GROUP BY n % 997 ORDER BY n % 997"));
  }
}
