package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.server.history.KeptProfile;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.query.Funnel;
import dev.sheaf.server.query.QueryProfile;
import dev.sheaf.store.scan.TableScan;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// Holds every scan's funnel to the rows that its table has, and that its query finds.
final class Funnels {
  private static final long LOADED = 400_000;
  private static final long BUFFERED = 50;

  private static final List<String> CONDITIONS =
      List.of(
          "true",
          "day = 2",
          "day = 9",
          "shop = 17",
          "day = 1 AND at BETWEEN 5000 AND 90000",
          "at > 390000",
          "echo BETWEEN 1000 AND 1200",
          "kind = 3",
          "kind <> 3 AND shop IN (1, 2, 3)",
          "code = md5('123456')",
          "noise % 3 = 0",
          "noise < 100 AND day <> 0");

  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*), max(at) FROM f",
          "SELECT * FROM f LIMIT 10",
          "SELECT * FROM f WHERE noise < 500 LIMIT 5000",
          "SELECT * FROM f ORDER BY at DESC LIMIT 3",
          "SELECT sum(a.noise) FROM f AS a JOIN f AS b ON a.at = b.echo WHERE b.kind = 5 AND b.day = 0",
          "SELECT count(*) FROM f AS a JOIN f AS b ON a.noise = b.noise WHERE b.code = 'none'",
          "SELECT (SELECT sum(noise) FROM f) + (SELECT sum(noise) FROM f)",
          "UPDATE f SET noise = 0 WHERE at = -5",
          "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT max(at) + 1 FROM f JOIN r ON at = n WHERE at < 4 GROUP BY n) SELECT count(*) FROM r");

  private final Node node;
  private final SqlClient client;
  private final Set<String> stepsTaken = new TreeSet<>();

  private Funnels(Node node) {
    this.node = node;
    this.client = new SqlClient(node.openSession());
  }

  /// Returns the nodes that had a share of a scan
  static Set<String> check(Node node, String settings) {
    return new Funnels(node).check(settings);
  }

  private Set<String> check(String settings) {
    createTables();
    client.run("SET enable_profile = true, " + settings);
    Set<String> nodes = new TreeSet<>();
    for (String condition : CONDITIONS) {
      String count =
          client.run("SELECT count(*), sum(noise) FROM f WHERE " + condition).lines().getFirst();
      QueryProfile.Operator scan = Iterables.getOnlyElement(scansOfLast(), null);
      if (scan != null) {
        assertThat(scan.funnel().rows()).as(condition).isEqualTo(LOADED + BUFFERED);
        assertThat(scan.funnel().passed()).as(condition).isEqualTo(scan.rows());
        assertThat(scan.counters()).doesNotContainKey(TableScan.ROWS_NOT_NEEDED);
        scan.nodes().forEach(share -> nodes.add(share.node()));
      }
      if (scan != null && !condition.contains("%")) {
        assertThat(count).as(condition).startsWith(scan.funnel().passed() + "|");
      }
    }
    for (String query : QUERIES) {
      client.run(query);
      assertThat(scansOfLast())
          .as(query)
          .isNotEmpty()
          .allMatch(scan -> scan.funnel().rows() % (LOADED + BUFFERED) == 0);
    }
    client.run("SELECT * FROM keyed WHERE id = 77");
    assertThat(Iterables.getOnlyElement(scansOfLast()).funnel().steps())
        .as("Every step has been put to the test")
        .allMatch(step -> stepsTaken.contains(step.name()));
    return nodes;
  }

  private void createTables() {
    client.run(
        """
        CREATE TABLE f (day INT, at BIGINT, echo BIGINT, shop INT, kind INT, code VARCHAR, noise INT, INDEX by_kind (kind))
        PARTITION BY (day) DISTRIBUTED BY HASH (shop) BUCKETS 2 ORDER BY (at) PROPERTIES ('bloom_filter_columns' = 'code')
        """);
    String rows =
        "INSERT INTO f SELECT n DIV 100001, n, n, n %% 101, n %% 13, md5(CAST(n AS VARCHAR)), n * 7919 %% 1000 FROM generate_series(1, %d) AS g(n)";
    client.run(rows.formatted(LOADED));
    client.run("CREATE TABLE keyed (id BIGINT, n BIGINT) PRIMARY KEY (id) ORDER BY (n)");
    client.run("INSERT INTO keyed SELECT n, n * 7919 % 1000 FROM generate_series(1, 1000) AS g(n)");
    client.flushAll();
    client.run("DELETE FROM f WHERE at % 1000 = 3 AND day < 2");
    client.run(rows.formatted(BUFFERED));
  }

  private List<QueryProfile.Operator> scansOfLast() {
    String id = node.queries().lastOf(client.session().state().id());
    KeptProfile kept = node.queries().find(id, Rights.OF_ROOT);
    List<QueryProfile.Operator> scans =
        kept.profile().operators().stream().filter(each -> !each.table().isEmpty()).toList();
    for (QueryProfile.Operator scan : scans) {
      Funnel funnel = scan.funnel();
      assertThat(funnel.steps()).allMatch(step -> step.rows() >= 0);
      assertThat(funnel.steps().stream().mapToLong(Funnel.Step::rows).sum() + funnel.passed())
          .as(String.join("\n", kept.lines()))
          .isEqualTo(funnel.rows());
      funnel.steps().stream()
          .filter(step -> step.rows() > 0)
          .forEach(step -> stepsTaken.add(step.name()));
    }
    return scans;
  }
}
