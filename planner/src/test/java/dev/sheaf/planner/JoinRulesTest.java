package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Each rule is shown firing, and then declining where it would be wrong or would not pay. See
/// [Shapes] for the notation.
class JoinRulesTest {
  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTables() {
    MadeUpStatistics.create(
        catalog,
        "sale",
        1_000_000,
        "sid INT 1000000 1 1000000; item INT 1000 1 1000; shop INT 50 1 50; n INT 100 1 100; note VARCHAR 9000");
    MadeUpStatistics.create(
        catalog, "item", 1000, "id INT 1000 1 1000; kind INT 10 1 10; code VARCHAR 1000");
    MadeUpStatistics.create(catalog, "shop", 50, "no INT 50 1 50; city VARCHAR 10");
    catalog.create("CREATE TABLE strict (k INT NOT NULL, maybe INT)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      # Build sides and order
      SELECT n FROM item JOIN sale ON item = id | (sale INNER item)
      SELECT n FROM item LEFT JOIN sale ON item = id | (sale RIGHT item)
      SELECT n FROM item FULL JOIN sale ON item = id | (sale FULL item)
      SELECT n FROM item, shop, sale WHERE item = id AND shop = no AND kind = 1 | ((sale* INNER item) INNER shop)
      SELECT n FROM item, shop, sale WHERE item = id AND shop = no AND no = 1 | ((sale* INNER item) INNER shop)
      SELECT n FROM item, sale, shop WHERE item = id | ((sale INNER item) LOOP shop)
      SELECT code FROM sale LEFT JOIN item ON item = id JOIN shop ON shop = no AND city = 'a' | ((sale* INNER shop) LEFT item)
      SELECT (SELECT n FROM sale WHERE item = id) FROM item | (item SINGLE sale)
      SELECT (SELECT n FROM sale WHERE sid = id) FROM item | with(item, (shared SINGLE (sale* LEFT_SEMI shared)))
      # Outer joins and marks
      SELECT n FROM sale LEFT JOIN item ON item = id WHERE kind + 1 > n | (sale INNER item)
      SELECT n FROM sale LEFT JOIN item ON item = id WHERE coalesce(kind, 0) < n | (sale LEFT item)
      SELECT n FROM sale LEFT JOIN item ON item = id WHERE kind > 1 OR n > 1 | (sale LEFT item)
      SELECT n FROM sale FULL JOIN item ON item = id WHERE n > 1 | (sale LEFT item)
      SELECT id FROM item WHERE EXISTS (SELECT 1 FROM sale WHERE item = id) | (sale RIGHT_SEMI item)
      SELECT id FROM item WHERE NOT EXISTS (SELECT 1 FROM sale WHERE item = id) | (sale RIGHT_ANTI item)
      SELECT id FROM item WHERE kind = 1 OR EXISTS (SELECT 1 FROM sale WHERE item = id) | (sale RIGHT_MARK item)
      SELECT n FROM sale, item WHERE item = id AND id IN (SELECT no FROM shop) | (sale* INNER (item* LEFT_SEMI shop))
      SELECT 1 FROM strict WHERE k NOT IN (SELECT k FROM strict) | (strict LEFT_ANTI strict)
      SELECT 1 FROM strict WHERE k NOT IN (SELECT maybe FROM strict WHERE maybe > 0) | (strict LEFT_ANTI strict)
      SELECT 1 FROM strict WHERE k NOT IN (SELECT maybe FROM strict) | (strict IN_MARK strict)
      SELECT 1 FROM strict WHERE maybe NOT IN (SELECT k FROM strict) | (strict IN_MARK strict)
      # Joins that do nothing
      SELECT n FROM sale LEFT JOIN (SELECT DISTINCT kind FROM item) d ON n = kind | sale
      SELECT n FROM sale LEFT JOIN (SELECT DISTINCT kind, code FROM item) d ON n = kind | (sale LEFT group(item))
      SELECT n FROM sale LEFT JOIN item ON item = id | (sale LEFT item)
      SELECT n FROM sale JOIN item ON item = id AND 1 = 2 | nothing
      SELECT n FROM sale FULL JOIN (SELECT * FROM item LIMIT 0) d ON item = id | sale
      SELECT k FROM (SELECT 1 k, n FROM sale UNION ALL SELECT 2, id FROM item) d WHERE k = 2 | item
      # Runtime filters
      SELECT n FROM sale JOIN item ON item = id AND kind = 1 | (sale* INNER item)
      SELECT n FROM sale LEFT JOIN item ON item = id AND kind = 1 | (sale LEFT item)
      SELECT m FROM (SELECT item, max(n) m FROM sale GROUP BY item) d JOIN item ON item = id AND kind = 1 | (group(sale*) INNER item)
      SELECT m FROM (SELECT sid, max(n) m FROM sale GROUP BY sid) d JOIN item ON m = id AND kind = 1 | (group(sale) INNER item)
      SELECT n FROM (SELECT * FROM sale LIMIT 500000) d JOIN item ON item = id AND kind = 1 | (sale INNER item)
      SELECT r FROM (SELECT item, rank() OVER (PARTITION BY item ORDER BY n) r FROM sale) d JOIN item ON item = id AND kind = 1 | (window(sale*) INNER item)
      SELECT r FROM (SELECT item, rank() OVER (ORDER BY item) r FROM sale) d JOIN item ON item = id AND kind = 1 | (window(sale) INNER item)
      SELECT n FROM (SELECT n FROM sale UNION ALL SELECT k FROM strict) d JOIN shop ON n = no AND city = 'a' | (union(sale*, strict*) INNER shop)
      # Aggregation
      SELECT kind, sum(n) FROM sale JOIN item ON item = id GROUP BY kind | group(item INNER group(sale))
      SELECT kind, city, count(*) FROM sale, item, shop WHERE item = id AND shop = no GROUP BY 1, 2 | group((group(sale) INNER item) INNER shop)
      SELECT id, count(n) FROM item LEFT JOIN sale ON item = id GROUP BY id | group(group(sale) RIGHT item)
      SELECT id, count(coalesce(n, 0)) FROM item LEFT JOIN sale ON item = id GROUP BY id | group(sale RIGHT item)
      SELECT kind, sum(n) FROM sale JOIN item ON sid = id GROUP BY kind | group(sale* INNER item)
      SELECT kind, sum(n * kind) FROM sale JOIN item ON item = id GROUP BY kind | group(sale INNER item)
      SELECT kind, count(DISTINCT n) FROM sale JOIN item ON item = id GROUP BY kind | group(sale INNER item)
      SELECT kind, sum(CAST(note AS INT)) FROM sale JOIN item ON item = id GROUP BY kind | group(sale INNER item)
      SELECT max(n) FROM (SELECT n FROM sale UNION ALL SELECT id FROM item) d | group(union(group(sale), group(item)))
      SELECT n FROM (SELECT sid n FROM sale UNION ALL SELECT id FROM item) d GROUP BY n | group(union(sale, item))
      SELECT item, shop, sum(n) FROM sale GROUP BY GROUPING SETS (item, shop) | group(expand(group(sale)))
      SELECT sid, shop, sum(n) FROM sale GROUP BY GROUPING SETS (sid, shop) | group(expand(sale))
      SELECT item, shop, median(n) FROM sale GROUP BY GROUPING SETS (item, shop) | group(expand(sale))
      # Limits
      SELECT * FROM sale LEFT JOIN item ON item = id ORDER BY n LIMIT 5 | top5(item* RIGHT top5(sale))
      SELECT * FROM sale LEFT JOIN item ON item = id ORDER BY kind LIMIT 5 | top5(sale LEFT item)
      SELECT * FROM sale JOIN item ON item = id ORDER BY n LIMIT 5 | top5(sale INNER item)
      SELECT n FROM sale UNION ALL SELECT id FROM item ORDER BY 1 LIMIT 2, 3 | top5(union(top5(sale), top5(item)))
      SELECT * FROM (SELECT n FROM sale ORDER BY n LIMIT 10, 50) d LIMIT 2, 3 | top15(sale)
      # Shared tables
      WITH w AS (SELECT * FROM item) SELECT 1 FROM w a JOIN w b ON a.id = b.kind | (item* INNER item)
      WITH w AS (SELECT * FROM sale WHERE n > sid) SELECT 1 FROM w a JOIN w b ON a.sid = b.n AND b.shop = 1 | with(sale, (shared INNER shared))
      WITH RECURSIVE r (x) AS (SELECT 1 UNION SELECT n FROM r JOIN sale ON x = sid) SELECT * FROM r | recursion(values, (shared INNER sale))
      """)
  void thePlanHasThisShape(String query, String shape) {
    assertThat(Shapes.of(catalog, query)).isEqualTo(shape);
  }

  /// The second column is the predicates of the table's scan.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      sale | item = 7 | SELECT 1 FROM sale, item WHERE item = id AND id = 7
      sale | item >= 901 | SELECT 1 FROM sale JOIN (SELECT id FROM item WHERE id > 900 GROUP BY id) d ON item = id
      shop | no <= 4 | SELECT 1 FROM sale JOIN item ON item = id JOIN shop ON no = id WHERE item < 5
      item | id <= 4 | SELECT kind FROM sale LEFT JOIN item ON item = id WHERE item < 5
      sale | none | SELECT kind FROM sale LEFT JOIN item ON item = id AND id < 5
      sale | none | SELECT kind FROM sale LEFT JOIN item ON item = id AND n = 1
      item | none | SELECT kind FROM sale LEFT JOIN item ON item = id WHERE kind IS NULL
      item | none | SELECT kind FROM sale FULL JOIN item ON item = id AND kind = 1
      item | id <= 4 | SELECT 1 FROM sale WHERE n < 5 AND NOT EXISTS (SELECT 1 FROM item WHERE id = n)
      item | none | SELECT 1 FROM sale WHERE n < 5 AND n NOT IN (SELECT id FROM item)
      item | kind IN (2, 4) | SELECT 1 FROM sale, item WHERE item = id AND (n = 1 AND kind = 2 OR n = 5 AND kind = 4)
      item | none | SELECT 1 FROM sale, item WHERE item = id AND (n = 1 AND kind = 2 OR n = 5)
      sale | n >= 5 | SELECT 1 FROM sale WHERE NOT (n < 5 OR shop > sid)
      item | id = 3 | SELECT 1 FROM (SELECT n FROM sale UNION SELECT id FROM item) d WHERE n = 3
      sale | shop = 1 | SELECT r FROM (SELECT *, rank() OVER (PARTITION BY shop ORDER BY n) r FROM sale) d WHERE shop = 1 AND n = 2
      sale | shop = 1 | SELECT sum(n) FROM sale GROUP BY ROLLUP (shop, item) HAVING shop = 1
      sale | none | SELECT sum(n) FROM sale GROUP BY ROLLUP (shop, item) HAVING shop IS NULL
      sale | n = 1 | SELECT e FROM sale, unnest([n, shop]) u (e) WHERE n = 1 AND e = 2
      sale | shop IN (1, 3) | WITH w AS (SELECT shop, max(n) m FROM sale GROUP BY 1) SELECT 1 FROM w a, w b WHERE a.shop = 1 AND b.shop = 3
      sale | none | WITH w AS (SELECT shop, max(n) m FROM sale GROUP BY 1) SELECT 1 FROM w a, w b WHERE a.shop = 1 AND b.m = 3
      sale | none | WITH RECURSIVE r AS (SELECT n FROM sale UNION SELECT n - 1 FROM r WHERE n > 0) SELECT * FROM r WHERE n = 1
      """)
  void aScanGetsThesePredicates(String table, String predicates, String query) {
    assertThat(predicatesOf(table, query)).isEqualTo(predicates);
  }

  @Test
  void textIsParsedOnlyForRowsThatAJoinPasses() {
    assertThat(
            catalog.explain(
                "SELECT n FROM sale, item WHERE item = id AND kind = 1 AND CAST(note AS INT) > 5"))
        .containsSubsequence(
            "PREDICATES: CAST(note AS INT) > 5",
            "INNER JOIN",
            "PREDICATES: TRY_CAST(note AS INT) IS NULL OR TRY_CAST(note AS INT) > 5");
  }

  @Test
  void aVolatileConditionStaysWhereItWasWritten() {
    assertThat(catalog.explain("SELECT n FROM sale, item WHERE item = id AND n < rand() * 100"))
        .containsSubsequence("FILTER", "INNER JOIN")
        .containsOnlyOnce("FILTER");
  }

  @Test
  void aWindowIsLimitedOnlyIfItHasNothingButRankings() {
    assertThat(
            catalog.explain(
                "SELECT sum(n) OVER w FROM sale WINDOW w AS (ORDER BY sid) QUALIFY rank() OVER w < 3"))
        .noneMatch(line -> line.startsWith("LIMIT"));
    assertThat(catalog.explain("SELECT n FROM sale QUALIFY rank() OVER (ORDER BY sid) > 3"))
        .noneMatch(line -> line.startsWith("LIMIT"));
  }

  @Test
  void aThresholdPassesAJoinUnlessThatWouldMakeUpRows() {
    String threshold = "RUNTIME FILTER: top N of n";
    assertThat(catalog.explain("SELECT * FROM sale JOIN item ON item = id ORDER BY n LIMIT 3"))
        .contains(threshold);
    assertThat(catalog.explain("SELECT * FROM sale FULL JOIN item ON item = id ORDER BY n LIMIT 3"))
        .doesNotContain(threshold);
  }

  private String predicatesOf(String table, String query) {
    List<String> lines = catalog.explain(query);
    String line = lines.get(lines.indexOf("SCAN main." + table) + 2);
    return line.startsWith("PREDICATES: ") ? line.substring("PREDICATES: ".length()) : "none";
  }
}
