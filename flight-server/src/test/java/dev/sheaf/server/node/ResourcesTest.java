package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/// Quotas and workload groups.
class ResourcesTest extends NodeFixture {
  private static final String ENDLESS =
      "SELECT sum(n % 7) FROM " + Sql.series(1_000_000_000_000_000L);

  @Test
  void aDataQuotaRefusesWholeWritesUntilSpaceIsFreed() {
    start();
    String fill = "INSERT INTO t SELECT n * n * 7919 % 1000000007 FROM " + Sql.series(200_000);
    sql.update("CREATE TABLE t (n BIGINT); ALTER DATABASE main SET DATA QUOTA 1MB;" + fill);
    assertThatThrownBy(() -> sql.update(fill)).hasMessageContaining("its quota is 1048576");
    assertThatThrownBy(() -> sql.update("CREATE TABLE u AS SELECT * FROM t"))
        .hasMessageContaining("its quota is");
    assertThatThrownBy(
            () -> sql.update(fill.replace("200000", "1000000000000000").replace("n * n", "n")))
        .hasMessageContaining("The write is larger");
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(200_000);

    sql.update("ALTER DATABASE main SET DATA QUOTA 1K");
    assertThatThrownBy(() -> sql.update("INSERT INTO t VALUES (1)"))
        .hasMessageContaining("its quota is 1024");
    assertThat(sql.update("DELETE FROM t WHERE n % 2 = 0")).isPositive();
    sql.update("ALTER TABLE t COMPACT; DROP TABLE t; CREATE TABLE u (n INT)");
    start();
    assertThatThrownBy(() -> sql.update("INSERT INTO u VALUES (1)"))
        .hasMessageContaining("without FORCE");
    sql.update("DROP TABLE t FORCE");
    assertThat(sql.rows("SHOW DATA WHERE TableName = 'Left'"))
        .containsExactly("Left|1024|NULL|NULL");
    assertThat(sql.update("INSERT INTO u VALUES (1)")).isEqualTo(1);
  }

  @Test
  void aReplicaQuotaHoldsForEveryWayToGainTablets() {
    start();
    sql.update(
        "ALTER DATABASE main SET REPLICA QUOTA 10; CREATE TABLE t (k INT NOT NULL) PARTITION BY (k) DISTRIBUTED BY HASH (k) BUCKETS 4; INSERT INTO t VALUES (1), (2)");
    for (String statement :
        List.of(
            "INSERT INTO t VALUES (3)",
            "CREATE TABLE u (n INT) DISTRIBUTED BY HASH (n) BUCKETS 3",
            "ALTER TABLE t DISTRIBUTED BY HASH (k) BUCKETS 6")) {
      assertThatThrownBy(() -> sql.update(statement))
          .hasMessageContaining("replicas, and its quota is 10");
    }
    sql.update("ALTER DATABASE main SET REPLICA QUOTA DEFAULT; INSERT INTO t VALUES (3)");
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(3);
  }

  @Test
  void statementsQueueInOrderAndCanBeKilled() {
    Sql ann = inGroup("'max_concurrency' = '1', 'max_queue_size' = '2'");
    CompletableFuture<String> first = launch(ann, ENDLESS, "RUNNING");
    CompletableFuture<String> second = launch(ann, "SELECT 2", "QUEUED");
    CompletableFuture<String> third = launch(ann, "SELECT 3", "QUEUED");
    assertThat(Users.outcome(ann, "SELECT 4")).startsWith("LIMIT_EXCEEDED Workload group g");
    assertThat(sql.rows("SELECT 5")).containsExactly("5");

    ann.update("KILL " + idOf("SELECT 2"));
    assertThat(second.join()).isEqualTo("CANCELLED The statement was killed by ann");
    assertThat(third).isNotDone();
    sql.update("ALTER WORKLOAD GROUP g PROPERTIES ('max_concurrency' = '2')");
    assertThat(third.join()).isEqualTo("OK [3]");

    sql.update(
        "ALTER WORKLOAD GROUP g PROPERTIES ('max_concurrency' = '1', 'queue_timeout' = '50')");
    assertThat(Users.outcome(ann, "SELECT 6")).startsWith("TIMED_OUT");
    sql.update("KILL QUERY " + idOf(ENDLESS));
    assertThat(first.join()).isEqualTo("CANCELLED The statement was killed by root");
    assertThat(ann.rows("SELECT 7")).containsExactly("7");
  }

  @Test
  void nobodySeesOrKillsAnothersStatementAndNoSessionOutlastsItsGroupsTimeout() {
    Sql ann = inGroup("'query_timeout' = '1'");
    CompletableFuture<String> others = launch(sql, ENDLESS, "RUNNING");
    assertThat(ann.rows("SHOW PROCESSLIST WHERE User <> 'ann'")).isEmpty();
    assertThat(Users.outcome(ann, "KILL " + idOf(ENDLESS))).startsWith("NOT_FOUND");
    ann.update("SET query_timeout = 1000");
    assertThat(Users.outcome(ann, ENDLESS + " ")).startsWith("TIMED_OUT");
    assertThat(others).isNotDone();
  }

  @Test
  void aGroupSpillsWithinItsMemoryAndFailsOnlyWhereItCannot() {
    Sql ann = inGroup("'memory_limit' = '6%'");
    String many = Sql.series(4_000_000);
    assertThat(ann.number("SELECT count(*) FROM (SELECT n * 7919 FROM " + many + " GROUP BY 1) g"))
        .isEqualTo(4_000_000);
    assertThat(
            ann.update(
                "CREATE TABLE t ORDER BY (m) AS SELECT n * 7919 % 1000003 AS m, n FROM " + many))
        .isEqualTo(4_000_000);
    String wide =
        "SELECT sum(length(repeat(CAST(n AS STRING), 5000))) FROM "
            + Sql.series(5000)
            + " WHERE repeat(CAST(n AS STRING), 5000) LIKE '%_%'";
    assertThat(Users.outcome(ann, wide)).startsWith("OUT_OF_MEMORY").contains("workload group g");
    assertThat(Users.outcome(sql, wide)).startsWith("OK");
  }

  private Sql inGroup(String properties) {
    start();
    sql.update(
        Users.create("ann")
            + "GRANT ALL ON main.* TO ann; CREATE WORKLOAD GROUP g PROPERTIES ("
            + properties
            + "); SET PROPERTY FOR ann 'default_workload_group' = 'g'");
    return new Users(node, folder).as("ann");
  }

  private CompletableFuture<String> launch(Sql session, String query, String state) {
    var outcome =
        CompletableFuture.supplyAsync(
            () -> Users.outcome(session, query), Thread.ofPlatform()::start);
    while (sql.rows("SHOW PROCESSLIST WHERE Info = '%s' AND State = '%s'".formatted(query, state))
        .isEmpty()) {
      assertThat(outcome).isNotDone();
    }
    return outcome;
  }

  private long idOf(String query) {
    return sql.number("SELECT Id FROM information_schema.processlist WHERE Info = '" + query + "'");
  }
}
