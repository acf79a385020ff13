package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sheaf.planner.session.JoinDistribution;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// Three nodes must give the answers of one, however they share the work.
class ClusterSqlTest {
  private static final List<String> JOINS =
      Arrays.stream(JoinDistribution.values())
          .map(each -> "SET distribution_threshold = 0, join_distribution = '" + each + "'")
          .toList();
  private static final int RANDOM_SCHEMAS = Integer.getInteger("sheaf.random.schemas", 4);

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
                        check(
                            each.inEachWay(JOINS),
                            (each.title().hashCode() + FLUSH_PARITY) % 2 == 0)));
  }

  @TestFactory
  Stream<DynamicNode> plans() {
    return SqlFiles.casesOf(SqlFiles.CORPUS.resolve("cluster/plans.sql")).stream()
        .map(each -> dynamicTest(each.title(), () -> check(each, true)));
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
            assertThat(referee.judge(query, settings))
                .as("Seed %d: %s", seed, query.sql())
                .isInstanceOf(Referee.Verdict.Agreed.class);
            agreed++;
          }
        }
      }
    }
    assertThat(agreed).isGreaterThan(90 * RANDOM_SCHEMAS);
  }

  private static void check(SqlCase statements, boolean flushes) {
    SqlClient janitor = new SqlClient(cluster.first.openSession());
    janitor.dropAll();
    statements.check(
        new SqlClient(cluster.first.openSession()), flushes ? janitor::flushAll : () -> {});
  }
}
