package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.explain.Explain;
import dev.sheaf.planner.explain.TableText;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTable() {
    catalog.create(
        "CREATE TABLE t (Id INT, price DECIMAL(8,2), name VARCHAR(9), day DATE)"
            + " DISTRIBUTED BY HASH (id) BUCKETS 8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT ?                                                 | [VARCHAR]
          SELECT 1 FROM t WHERE id = ? AND ? < price               | [BIGINT, DECIMAL(8,2)]
          SELECT 1 FROM t WHERE day BETWEEN ? AND ? OR ?           | [DATE, DATE, BOOLEAN]
          SELECT 1 FROM t WHERE name LIKE ? OR id IN (?, 2, ?)     | [VARCHAR, BIGINT, BIGINT]
          SELECT id + ?, id * ?, CAST(? AS TIME) FROM t            | [BIGINT, DOUBLE, TIME]
          SELECT substr(name, ?), coalesce(day, ?) FROM t          | [BIGINT, DATE]
          SELECT ? + INTERVAL ? DAY                                | [DATETIME, BIGINT]
          SELECT ? FROM generate_series(1, ?) LIMIT ?, ?           | [VARCHAR, BIGINT, BIGINT, BIGINT]
          INSERT INTO t (day, name, id) VALUES (?, ?, ? + 1)       | [DATE, VARCHAR, BIGINT]
          INSERT INTO t (day, price) SELECT ?, ?                   | [DATE, DECIMAL(8,2)]
          """)
  void parametersTakeTheTypesOfWhatTheyMeet(String sql, String types) {
    assertThat(catalog.planner().describe(Planner.parse(sql)).parameterTypes()).hasToString(types);
  }

  @Test
  void aParameterPrunesLikeALiteral() {
    Parameters seven = new Parameters(List.of(DataType.BIGINT), List.of(List.of(Value.of(7))));
    BoundStatement query =
        catalog.planner().plan(Planner.parse("SELECT day FROM t WHERE id = ?"), seven);
    assertThat(new Explain(((BoundStatement.Query) query).plan()).lines(_ -> List.of()))
        .anyMatch(line -> line.endsWith("tablets=1/8"));
  }

  @Test
  void onlyInsertValuesTakesManyRowsOfParameters() {
    Parameters rows =
        new Parameters(
            List.of(DataType.BIGINT), List.of(List.of(Value.of(1)), List.of(Value.NULL)));
    BoundStatement insert =
        catalog.planner().plan(Planner.parse("INSERT INTO t (id) VALUES (?), (5)"), rows);
    assertThat(new Explain(((BoundStatement.Write) insert).rows()).lines(_ -> List.of()))
        .contains("  VALUES rows=4");
    assertThatThrownBy(() -> catalog.planner().plan(Planner.parse("SELECT ?"), rows))
        .hasMessageContaining("Only INSERT ... VALUES");
  }

  @Test
  void columnsAreNamedAsCreatedOrAsWritten() {
    assertThat(
            catalog
                .plan("SELECT ID, T.id + 1, count(*), price AS 'a b' FROM t GROUP BY 1, 4")
                .fields())
        .extracting(Field::name)
        .containsExactly("Id", "T.id + 1", "count(*)", "a b");
  }

  @Test
  void aScriptIsSplitOnlyAtSemicolonsOutsideQuotesAndComments() {
    assertThat(
            Planner.split(
                "-- a;\nSELECT '😀;\\';', `;` /* ; */, \";\";; SELECT 2 -- ;\n; SELECT 'x; DROP"))
        .containsExactly("SELECT '😀;\\';', `;` /* ; */, \";\"", "SELECT 2", "SELECT 'x; DROP");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(`a``b` INT NOT NULL DEFAULT -1 COMMENT 'it''s \\\\', s CHAR(2), INDEX i (s) COMMENT 'c')"
            + " DUPLICATE KEY (s) ORDER BY (`a``b`) COMMENT 'all' DISTRIBUTED BY HASH (s) BUCKETS 2"
            + " PROPERTIES ('bloom_filter_columns' = 's,a`b', 'compression' = 'none')",
        "(a INT, d DATE) PARTITION BY RANGE (a, d) (PARTITION p VALUES LESS THAN (-1, '2026-01-01'),"
            + " PARTITION q VALUES [(5), (MAXVALUE)))",
        "(d DATETIME) PARTITION BY RANGE (d) (FROM ('2026-01-01') TO ('2026-01-02') INTERVAL 7 HOUR)",
        "(s VARCHAR) AUTO PARTITION BY LIST (s) (PARTITION p VALUES IN ('a', NULL))",
        "(s VARCHAR, b BOOLEAN) PARTITION BY LIST (s, b) (PARTITION p VALUES IN (('a', true)))",
        "(s VARCHAR) PARTITION BY (s) DISTRIBUTED BY RANDOM BUCKETS 3",
        "(d DATE) PARTITION BY date_trunc(d, 'quarter')",
        "(d TIMESTAMPTZ DEFAULT now()) PARTITION BY time_slice(d, INTERVAL 5 MINUTE)"
      })
  void showCreateTableMakesTheSameTable(String clauses) {
    Table table = catalog.create("CREATE TABLE u " + clauses);
    assertThat(catalog.create(TableText.createStatement(table))).isEqualTo(table);
  }

  @Test
  void theManualListsEverySetting() throws IOException {
    Path docs = Path.of(System.getProperty("sheaf.root"), "docs");
    String manual =
        Files.readString(docs.resolve("sql.md")) + Files.readString(docs.resolve("optimizer.md"));
    Set<String> names = new HashSet<>(Variables.of(Settings.DEFAULT).keySet());
    names.remove("character_set_client"); // Known to users as SET NAMES.
    names.forEach(
        name -> assertThat(manual).contains(name.replaceFirst("enable_(pruning_by_)?", "")));
  }
}
