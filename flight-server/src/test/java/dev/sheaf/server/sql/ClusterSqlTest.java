package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sheaf.planner.session.JoinDistribution;
import dev.sheaf.server.node.ViewHistory;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Three nodes must give the answers of one, however they share the work.
class ClusterSqlTest {
  private static final List<String> JOINS =
      Arrays.stream(JoinDistribution.values())
          .map(each -> "SET distribution_threshold = 0, join_distribution = '" + each + "'")
          .toList();
  private static final int RANDOM_SCHEMAS = Integer.getInteger("sheaf.random.schemas", 2);

  /// Half of the cases have their rows in segments. `-Dsheaf.sql.half=1` makes that the other half.
  private static final int FLUSH_PARITY = Integer.getInteger("sheaf.sql.half", 0);

  private static ThreeNodes cluster;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        new ThreeNodes(
            folder,
            SqlClient.config(folder.resolve("first"))
                .withFilesFolder(SqlFiles.copyOfCorpus(folder)));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @TestFactory
  Stream<DynamicNode> corpus() {
    return Stream.concat(SqlFiles.corpus(), SqlFiles.shared())
        .flatMap(file -> SqlFiles.casesOf(file).stream())
        .map(
            each ->
                dynamicTest(
                    each.title(),
                    () ->
                        each.checkJoinsInEachWay(
                            JOINS,
                            newClient(),
                            (each.title().hashCode() + FLUSH_PARITY) % 2 == 0
                                ? flusher()
                                : () -> {})));
  }

  @TestFactory
  Stream<DynamicNode> exchanges() {
    return SqlFiles.casesOf(SqlFiles.CORPUS.resolve("cluster/exchanges.sql")).stream()
        .map(each -> dynamicTest(each.title(), () -> each.check(newClient(), flusher())));
  }

  @Test
  void joinsMoveTheLeastAndSayHow() {
    SqlClient client = new SqlClient(cluster.first.openSession());
    client.dropAll();
    for (String table : List.of("orders", "lines")) {
      client.run(
          "CREATE TABLE %s (id BIGINT, other BIGINT) DISTRIBUTED BY HASH(id) BUCKETS 12 PROPERTIES ('replication_num' = '1', 'colocate_with' = 'sales')"
              .formatted(table));
      client.run(
          "INSERT INTO %s SELECT n, 300001 - n FROM generate_series(1, 300000) AS t(n)"
              .formatted(table));
    }
    client.flushAll();
    client.run("SET distribution_threshold = 100000");
    Map.of(
            "o.id = l.id", "colocated",
            "o.id = l.other", "bucket_shuffle",
            "o.other = l.other", "shuffle",
            "o.other = l.other AND l.id <= 200", "broadcast")
        .forEach(
            (condition, way) -> {
              String query = "SELECT count(*) FROM orders AS o JOIN lines AS l ON " + condition;
              assertThat(text(client, "EXPLAIN " + query))
                  .contains(
                      "DISTRIBUTION: " + way,
                      "PARTIAL AGGREGATE count(*)",
                      "GATHER ALL NODES",
                      "on the coordinator");
              assertThat(text(client, query)).isEqualTo(way.equals("broadcast") ? "200" : "300000");
            });

    client.run("SET join_distribution = 'shuffle'");
    String profile =
        text(
            client,
            "EXPLAIN ANALYZE SELECT count(*) FROM orders AS o JOIN lines AS l ON o.other = l.other WHERE l.id <= 1000");
    assertThat(profile).contains("DISTRIBUTION: shuffle", "bytes sent: ");
    assertThat(profile)
        .as("The keys filter the scan on every node")
        .containsPattern("SCAN main.orders[^+]*?rows returned: 1000\\n");
    assertThat(profile.lines().filter(line -> line.startsWith("peak memory on 127.0.0.1:")).count())
        .isGreaterThan(1);
    assertThat(profile).containsPattern("on 127.0.0.1:\\d+: [1-9]\\d* rows");
  }

  @Test
  void funnelsAddUpOverTheNodes() {
    newClient();

    assertThat(Funnels.check(cluster.first, "distribution_threshold = 0")).hasSize(3);
  }

  @Test
  void randomQueriesAgreeWithDuckDb() throws SQLException {
    List<String> settings = new ArrayList<>(JOINS);
    settings.add(JOINS.getFirst() + ", query_mem_limit = 1");
    int agreed = 0;
    for (int seed = 1; seed <= RANDOM_SCHEMAS; seed++) {
      Chance chance = new Chance(seed);
      RandomSchema schema = RandomSchema.generate(chance);
      try (Referee referee = new Referee(cluster.first, "seed" + seed)) {
        for (RandomTable table : schema.tables()) {
          referee.load(table);
        }
        for (int count = 0; count < 100; count++) {
          RandomQuery query =
              RandomQuery.generate(schema, new Choices.Recorder(chance.draw(Long.MAX_VALUE), null));
          // Where one node disagrees with DuckDB is another test's business.
          if (referee.judge(query, List.of("SET distribution_threshold = 1000000000"))
              instanceof Referee.Verdict.Agreed) {
            if (referee.judge(query, settings) instanceof Referee.Verdict.Failed failure) {
              SqlClient client = new SqlClient(cluster.first.openSession());
              client.run("USE seed" + seed);
              client.run(failure.settings());
              String sql = Dialects.forSheaf(query.sql());
              fail(
                  "Seed %d: %s%n%s%n%s",
                  seed, failure, sql, text(client, "EXPLAIN ANALYZE " + sql));
            }
            agreed++;
          }
        }
      }
    }
    assertThat(agreed).isGreaterThan(90 * RANDOM_SCHEMAS);
  }

  @ParameterizedTest
  @ValueSource(ints = {101, 102, 105})
  void viewsAndTheCacheChangeNoAnswer(int seed) {
    new SqlClient(cluster.first.openSession()).dropAll();
    new ViewHistory(seed).run(() -> cluster.first, "distribution_threshold = 0");
  }

  /// On an empty cluster.
  private static SqlClient newClient() {
    new SqlClient(cluster.first.openSession()).dropAll();
    return new SqlClient(cluster.first.openSession());
  }

  private static Runnable flusher() {
    return new SqlClient(cluster.first.openSession())::flushAll;
  }

  private static String text(SqlClient client, String sql) {
    return String.join("\n", client.run(sql).lines());
  }
}
