package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.server.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatisticsTest {
  private static final String FIGURES =
      """
      SELECT row_count, null_count, distinct_count, min_value, max_value
      FROM information_schema.column_statistics WHERE column_name = '%s'
      """;

  private static final List<String> COLUMNS = List.of("id", "k", "word", "name", "x");

  @TempDir Path folder;

  @Test
  void largeAndSmallWritesGiveFiguresThatSurviveARestart() throws IOException {
    Path data = folder.resolve("data");
    List<List<String>> before;
    try (Node node = Node.start(Sql.config(data))) {
      Sql sql = new Sql(node);
      sql.update(
          """
          CREATE TABLE t (id BIGINT, part INT, k BIGINT, word VARCHAR, name VARCHAR, x DOUBLE)
          PARTITION BY (part) DISTRIBUTED BY HASH(id) BUCKETS 3;
          CREATE VIEW v AS SELECT count(*) AS n FROM t
          """);
      insert(sql, 1, 150_000);
      insert(sql, 100_001, 200_000);
      insert(sql, 200_001, 202_000);
      insert(sql, 300_000, 300_003);
      for (String column : COLUMNS) {
        String[] figures = sql.rows(FIGURES.formatted(column)).getFirst().split("\\|", -1);
        String[] exact =
            sql.rows(
                    """
                    SELECT count(*), count(*) - count(c), count(DISTINCT c),
                      CAST(min(c) AS VARCHAR), CAST(max(c) AS VARCHAR) FROM (SELECT %s AS c FROM t) s
                    """
                        .formatted(column))
                .getFirst()
                .split("\\|", -1);

        assertThat(Long.parseLong(figures[2]))
            .as(column)
            .isCloseTo(Long.parseLong(exact[2]), withinPercentage(8));
        figures[2] = exact[2];
        assertThat(figures).as(column).isEqualTo(exact);
      }
      before = figures(sql);
      Folders.copy(data, folder.resolve("crashed"));
      sql.update("ALTER TABLE t COMPACT");
      assertThat(figures(sql)).isEqualTo(before);
    }

    for (Path restarted : List.of(data, folder.resolve("crashed"))) {
      try (Node node = Node.start(Sql.config(restarted))) {
        assertThat(figures(new Sql(node))).isEqualTo(before);
        assertThat(new Sql(node).number("SELECT n FROM v")).isEqualTo(252_004);
      }
    }
  }

  @Test
  void aFailedWriteLeavesNoTrace() {
    try (Node node = Node.start(Sql.config(folder))) {
      Sql sql = new Sql(node);
      sql.update("CREATE TABLE t (id BIGINT NOT NULL); INSERT INTO t VALUES (5)");

      assertThatThrownBy(
              () ->
                  sql.update("INSERT INTO t SELECT nullif(n, 900000) FROM " + Sql.series(900_000)))
          .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_VALUE);
      assertThat(sql.rows(FIGURES.formatted("id"))).containsExactly("1|0|1|5|5");
    }
  }

  private static List<List<String>> figures(Sql sql) {
    return COLUMNS.stream().map(column -> sql.rows(FIGURES.formatted(column))).toList();
  }

  private static void insert(Sql sql, long from, long to) {
    sql.update(
        """
        INSERT INTO t SELECT n * 1000, n %% 4, nullif(n %% 500, 7) * 1000, concat('word ', n %% 3000),
          if(n %% 10 = 0, NULL, concat('a much longer name ', n)), n %% 40000 / 8
        FROM generate_series(%d, %d) AS g(n)
        """
            .formatted(from, to));
  }
}
