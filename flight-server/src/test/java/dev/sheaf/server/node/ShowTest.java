package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.server.Folders;
import dev.sheaf.server.information.Listing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShowTest extends NodeFixture {
  @BeforeEach
  void createTable() {
    start(UNMERGED);
    sql.update(
        """
        CREATE TABLE t (p INT, k INT) PRIMARY KEY (p, k) PARTITION BY (p) DISTRIBUTED BY HASH (k) BUCKETS 2;
        INSERT INTO t SELECT 1 + (n > 90), n FROM %s;
        DELETE FROM t WHERE k = 1
        """
            .formatted(Sql.series(100)));
  }

  @Test
  void aTabletLeadsToItsReplicaAndItsRowsets() {
    List<Map<String, String>> tablets =
        show("SHOW TABLETS FROM t PARTITION (p1) ORDER BY Bucket DESC");
    assertThat(tablets)
        .extracting(row -> row.get("Bucket") + " " + row.get("Version"))
        .containsExactly("1 3", "0 3");
    long deleted = 0;
    for (Map<String, String> tablet : tablets) {
      Map<String, String> found = show("SHOW TABLET " + tablet.get("TabletId")).getFirst();
      assertThat(found)
          .containsEntry("DbName", "main")
          .containsEntry("TableName", "t")
          .containsEntry("PartitionName", "p1");
      assertThat(show(found.get("DetailCmd"))).containsExactly(tablet);
      Map<String, String> rowset = Iterables.getOnlyElement(show(tablet.get("DetailCmd")));
      assertThat(tablet)
          .containsEntry(
              "CompactionStatus", "/api/compaction/show?tablet_id=" + tablet.get("TabletId"));
      assertThat(rowset)
          .containsEntry("Version", "[2-2]")
          .containsEntry("DataSize", tablet.get("DataSize"));
      deleted += Long.parseLong(rowset.get("DeletedRows"));
    }
    assertThat(deleted).isOne();
    assertThat(tablets.stream().mapToLong(row -> Long.parseLong(row.get("RowCount"))).sum())
        .isEqualTo(89);
    assertThatThrownBy(() -> show("SHOW TABLET 99999")).hasMessage("There is no tablet 99999");
  }

  @Test
  void theFirstValueOfEachNodeLeadsFurtherDown() {
    String path = "";
    List<String> headers = new ArrayList<>();
    for (int depth = 0; depth < 11; depth++) {
      Map.Entry<String, String> first =
          show("SHOW PROC '" + path + "/'").getFirst().entrySet().iterator().next();
      headers.add(first.getKey());
      path += "/" + first.getValue();
    }
    assertThat(headers)
        .containsExactly(
            "name",
            "DbId",
            "TableId",
            "Nodes",
            "PartitionId",
            "IndexId",
            "TabletId",
            "TabletId",
            "RowsetId",
            "Segment",
            "ColumnName");
    assertThat(show("SHOW PROC '/dbs/main/t/partitions' WHERE RowCount < 50"))
        .extracting(row -> row.get("PartitionName"))
        .containsExactly("p2");
    assertThatThrownBy(() -> show("SHOW PROC '/dbs/mian'"))
        .hasMessage("The path has no database mian; did you mean main?");
  }

  @Test
  void aSegmentsColumnsTellHowTheyAreStored() {
    sql.update(
        """
        CREATE TABLE c (n BIGINT, word VARCHAR, code VARCHAR, tags ARRAY<INT>, INDEX i (word)) ORDER BY (n)
        PROPERTIES ('bloom_filter_columns' = 'code');
        INSERT INTO c SELECT n, 'w' || n % 7, md5(CAST(n AS VARCHAR)), [1] FROM generate_series(1, 50000) AS g(n);
        ALTER TABLE c ADD COLUMN later INT
        """);
    String rowsets = show("SHOW TABLETS FROM c").getFirst().get("DetailCmd");
    String segments = rowsets.replace("';", "/" + show(rowsets).getFirst().get("RowsetId") + "';");
    Map<String, String> segment = Iterables.getOnlyElement(show(segments));

    List<Map<String, String>> columns =
        show(segments.replace("';", "/" + segment.get("Segment") + "';"));

    assertThat(columns)
        .extracting(row -> row.get("ColumnName") + ": " + row.get("Indexes"))
        .containsExactly(
            "n: prefix", "word: bitmap", "code: bloom filter", "tags: ", "later: NULL");
    assertThat(columns.get(1).get("Encoding")).startsWith("dictionary, ");
    assertThat(columns.get(3).get("Encoding")).contains("constant");
    long file = Long.parseLong(segment.get("DataSize"));
    assertThat(
            columns.subList(0, 4).stream()
                .mapToLong(
                    row ->
                        Long.parseLong(row.get("DataSize")) + Long.parseLong(row.get("IndexSize")))
                .sum())
        .as("All but the footer")
        .isBetween(file - 1500, file);
  }

  @Test
  void skewSumsEachBucketOverThePartitions() {
    List<Map<String, String>> buckets = show("SHOW DATA SKEW FROM t");

    assertThat(buckets)
        .extracting(row -> row.get("BucketIdx") + " " + row.get("Tablets"))
        .containsExactly("0 2", "1 2");
    assertThat(buckets.stream().mapToLong(row -> Long.parseLong(row.get("RowCount"))).sum())
        .isEqualTo(99);
    assertThat(show("SHOW DATA SKEW FROM t PARTITION (p1)"))
        .extracting(row -> row.get("RowCount"))
        .isEqualTo(
            Lists.transform(
                show("SHOW TABLETS FROM t PARTITION (p1)"), row -> row.get("RowCount")));
  }

  @Test
  void sizesAddUp() {
    long bytes =
        Folders.find(folder, "*.seg").stream().mapToLong(file -> file.toFile().length()).sum();
    assertThat(sql.rows("SHOW DATA"))
        .containsExactly("t|" + bytes + "|4|99", "Total|" + bytes + "|4|99");
    assertThat(sql.rows("SHOW DATA FROM t")).containsExactly("t|t|" + bytes + "|4|99");
    assertThat(show("SHOW PARTITIONS FROM t ORDER BY RowCount LIMIT 1").getFirst())
        .containsEntry("PartitionName", "p2")
        .containsEntry("VisibleVersion", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(k BIGINT AUTO_INCREMENT(5), s INT, v JSON, INDEX i (s, k)) UNIQUE KEY (k) ORDER BY (s) PROPERTIES ('function_column.sequence_col' = 's', 'store_row_column' = 'true', 'history_retention' = '90 MINUTES')",
        "(d DATE, n DECIMAL(9,2) SUM NOT NULL DEFAULT 0, b BITMAP BITMAP_UNION, r INT REPLACE) PARTITION BY date_trunc('month', d) PROPERTIES ('partition_ttl' = '3 YEAR')"
      })
  void showCreateTableMakesTheSameTable(String definition) {
    sql.update("CREATE TABLE copy " + definition);
    TableDefinition first = definitionOf("copy");
    sql.update("DROP TABLE copy; " + show("SHOW CREATE TABLE copy").getFirst().get("Create Table"));
    assertThat(definitionOf("copy")).isEqualTo(first);
  }

  private TableDefinition definitionOf(String name) {
    return sql.session().tables("main").stream()
        .filter(listing -> listing.name().equals(name))
        .map(listing -> ((Listing.OfTable) listing).state().definition())
        .findFirst()
        .orElseThrow();
  }

  private List<Map<String, String>> show(String statement) {
    List<Field> fields = sql.session().prepare(statement).fields();
    List<Map<String, String>> rows = new ArrayList<>();
    for (String row : sql.rows(statement)) {
      Map<String, String> cells = new LinkedHashMap<>();
      Splitter.on('|').split(row).forEach(cell -> cells.put(fields.get(cells.size()).name(), cell));
      rows.add(cells);
    }
    return rows;
  }
}
