package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sheaf.server.vitals.Measure;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each badly designed table gets one finding, whose statement helps, and changes no answer.
class AdviceTest extends NodeFixture {
  private static final long ROWS = 400_000;

  @BeforeEach
  void startNode() {
    start();
  }

  @Test
  void aSortKeyThatNoFilterUses() {
    create("", "ORDER BY (region)");

    assertReadsLess(
        "sort key does not match the filters",
        "ORDER BY (`at`, `region`)",
        AdviceTest::byTime,
        100);
  }

  @Test
  void aMissingBitmapIndex() {
    create("", "ORDER BY (at)");
    ask(AdviceTest::byTime, 5);

    assertReadsLess("missing bitmap index", "(`shop`) USING BITMAP", AdviceTest::byShop, 100);
  }

  @Test
  void aMissingBloomFilter() {
    create("", "ORDER BY (at) PROPERTIES ('bloom_filter_columns' = 'id')");
    ask(AdviceTest::byTime, 5);

    assertReadsLess("missing bloom filter", "'id, order code'", AdviceTest::byCode, 10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT region, sum(amount), count(*) + %d FROM t GROUP BY region ORDER BY 1",
        "SELECT date_trunc('day', at), avg(amount * 2), max(id) FROM t WHERE region <> 'r%d' GROUP BY 1 ORDER BY 1",
        "SELECT region, min(amount) FROM t WHERE at >= '2026-01-01 0%d:00:00' GROUP BY 1 ORDER BY 1"
      })
  void anAggregateThatIsAskedOften(String query) {
    create("", "ORDER BY (at)");

    assertReadsLess(
        "aggregate worth a view", "CREATE MATERIALIZED VIEW", n -> query.formatted(n + 1), 20);
  }

  @Test
  void anIndexThatIsNeverUsed() {
    create(
        ", INDEX by_code (`order code`), INDEX by_shop (shop), UNIQUE INDEX one (id)",
        "ORDER BY (at)");
    ask(AdviceTest::byTime, 48);
    ask(AdviceTest::byShop, 1);
    assertThat(sql.rows("ADVISE TABLE t")).as("Too few scans to tell").isEmpty();
    long read = ask(AdviceTest::byShop, 1).rowsRead;
    long bytes = figure("SHOW DATA FROM t", 2).getMax();

    apply("index never used", "DROP INDEX `by_code`");
    sql.update("INSERT OVERWRITE t SELECT * FROM t");

    assertThat(figure("SHOW DATA FROM t", 2).getMax())
        .as("The same rows, written again")
        .isLessThan(bytes * 3 / 4);
    assertThat(ask(AdviceTest::byShop, 1).rowsRead).isEqualTo(read);
  }

  @Test
  void aBloomFilterThatIsNeverUsed() {
    create("", "ORDER BY (at) PROPERTIES ('bloom_filter_columns' = 'shop')");
    ask(AdviceTest::byTime, 50);

    apply("index never used", "'bloom_filter_columns' = ''");

    assertThat(sql.rows("SHOW CREATE TABLE t").getFirst()).doesNotContain("bloom");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "PRIMARY KEY (id)"})
  void aSkewedBucketKey(String key) {
    create("", key + " DISTRIBUTED BY HASH (region) BUCKETS 16");
    assertThat(figure("SHOW DATA SKEW FROM t", 2).getMax()).isGreaterThan(ROWS / 16 * 3);

    apply("skewed bucket key", "BUCKETS 16");

    assertThat(figure("SHOW DATA SKEW FROM t", 2).getMax()).isLessThan(ROWS / 15);
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(ROWS);
  }

  @Test
  void tooManyTinyTablets() {
    create("", "PARTITION BY date_trunc('day', at) DISTRIBUTED BY HASH (id) BUCKETS 100");
    assertThat(sql.rows("SHOW TABLETS FROM t")).hasSize(500);
    List<String> answers = ask(AdviceTest::byTime, 1).answers;

    apply("too many tiny tablets", "HASH (`id`) BUCKETS 1");

    assertThat(sql.rows("SHOW TABLETS FROM t")).hasSize(5);
    assertThat(ask(AdviceTest::byTime, 1).answers).isEqualTo(answers);
  }

  @Test
  void aWellDesignedTableGetsNoAdvice() {
    create(
        ", INDEX by_shop (shop)",
        "PARTITION BY date_trunc('day', at) DISTRIBUTED BY HASH (id) BUCKETS 4 ORDER BY (at) PROPERTIES ('bloom_filter_columns' = 'order code')");
    sql.update(
        "CREATE MATERIALIZED VIEW v AS SELECT region, sum(amount) AS total FROM t GROUP BY 1");
    assertThat(sql.rows("ADVISE TABLE t")).isEmpty();

    for (IntFunction<String> query :
        List.<IntFunction<String>>of(
            AdviceTest::byTime,
            AdviceTest::byShop,
            AdviceTest::byCode,
            _ -> "SELECT region, sum(amount) FROM t GROUP BY 1",
            _ -> "SELECT id, sum(amount) FROM t GROUP BY 1 ORDER BY 2, 1 LIMIT 1",
            n -> "SELECT * FROM t WHERE amount > " + n + " ORDER BY at DESC LIMIT 3")) {
      ask(query, 12);
    }

    assertThat(sql.rows("ADVISE TABLE t")).isEmpty();
  }

  @Test
  void adviceShowsNoValueOfAnothersQueryAndNothingThatTheUserCouldNotRun() {
    create("", "ORDER BY (at)");
    sql.update(Users.create("ann") + "GRANT SELECT, ALTER ON t TO ann");
    ask(
        _ ->
            "SELECT region, sum(CASE WHEN `order code` = 'hush' THEN amount END) FROM t GROUP BY 1",
        3);
    ask(_ -> "SELECT sum(amount) FROM t WHERE region <> 'hush'", 3);

    assertThat(sql.rows("ADVISE TABLE t"))
        .singleElement()
        .asString()
        .contains("t_by_region")
        .doesNotContain("hush");
    assertThat(new Users(node, folder).as("ann").rows("ADVISE TABLE t")).isEmpty();
  }

  private record Asked(List<String> answers, long rowsRead) {}

  private static String byTime(int n) {
    return "SELECT sum(amount) FROM t WHERE at BETWEEN '2026-01-0%d 10:00:00' AND '2026-01-0%1$d 10:30:00'"
        .formatted(1 + n % 4);
  }

  private static String byShop(int n) {
    return "SELECT max(id) FROM t WHERE shop = " + (7 + n);
  }

  private static String byCode(int n) {
    return "SELECT id FROM t WHERE `order code` = md5('%d')".formatted(1000 + n);
  }

  private void create(String indexes, String clauses) {
    sql.update(
        """
        CREATE TABLE t (at DATETIME, id BIGINT, shop INT, region VARCHAR, `order code` VARCHAR, amount DECIMAL(10,2)%s) %s;
        INSERT INTO t SELECT seconds_add(TIMESTAMP '2026-01-01 00:00:00', n), n, n * 7919 %% 2000, 'r' || n %% 5,
          md5(CAST(n AS VARCHAR)), n %% 997 FROM (SELECT n FROM %s ORDER BY md5(CAST(n AS VARCHAR))) AS shuffled
        """
            .formatted(indexes, clauses, Sql.series(ROWS)));
  }

  private Asked ask(IntFunction<String> query, int times) {
    double before = node.vitals().read(Measure.ROWS_READ);
    List<String> answers =
        IntStream.range(0, times).boxed().flatMap(n -> sql.rows(query.apply(n)).stream()).toList();
    return new Asked(answers, (long) (node.vitals().read(Measure.ROWS_READ) - before));
  }

  private void assertReadsLess(String finding, String fix, IntFunction<String> query, int times) {
    ask(query, 2);
    assertThat(sql.rows("ADVISE TABLE t")).as("Twice is no habit").isEmpty();
    Asked before = ask(query, 3);

    apply(finding, fix);

    Asked after = ask(query, 3);
    assertThat(after.answers).isNotEmpty().isEqualTo(before.answers);
    assertThat(after.rowsRead).isLessThan(before.rowsRead / times);
    assertThat(sql.rows("ADVISE TABLE t")).isEmpty();
  }

  private void apply(String finding, String fix) {
    List<String> advice = sql.rows("ADVISE TABLE t");
    assertThat(advice).hasSize(1);
    List<String> cells = Splitter.on('|').splitToList(advice.getFirst());
    assertThat(cells.getFirst()).isEqualTo(finding);
    assertThat(cells.getLast()).contains(fix);
    sql.update(cells.getLast());
    assertThat(sql.rows("ADVISE TABLE t")).isEmpty();
  }

  private LongSummaryStatistics figure(String show, int column) {
    return sql.rows(show).stream()
        .mapToLong(row -> Long.parseLong(Splitter.on('|').splitToList(row).get(column)))
        .summaryStatistics();
  }
}
