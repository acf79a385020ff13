package dev.sheaf.perf.run;

import static dev.sheaf.perf.run.Markdown.number;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.SheafCluster;
import dev.sheaf.perf.engine.SheafEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/// What grows with a cluster's nodes and tablets. The nodes share this machine's cores, so it is
/// their CPU time that is measured. The first node leads and coordinates.
///
/// @param runs of each statement, after twice as many that warm it
/// @param days the partitions of a large table, which have 100 buckets each
public record ClusterCostsBenchmark(List<Integer> sizes, int runs, int days) {
  private static final int BUCKETS = 100;
  private static final Pattern HEAP_USED = Pattern.compile("used (\\d+)K");

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    SheafEngine plain =
        new SheafEngine(sheaf.launcher(), sheaf.jvmOptions(), List.of("--no-warm-up"));
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Work", "Nodes", "First node (ms of CPU)", "Each other (ms of CPU)"));
    String heap = "";
    for (int size : sizes) {
      try (SheafCluster cluster =
          SheafCluster.start(plain, size, limits, false, folder.resolve("of" + size))) {
        measureStatements(cluster, table);
        heap = heap.isEmpty() ? measureTablets(cluster, table) : heap;
      }
    }
    return Markdown.table(table) + "\n" + heap;
  }

  private void measureStatements(SheafCluster cluster, List<List<String>> table) throws Exception {
    FlightConnection server = cluster.first();
    server.update("CREATE TABLE log (n BIGINT)");
    server.update(
        "CREATE TABLE few DISTRIBUTED BY HASH(n) BUCKETS 24 AS SELECT n, n % 10 AS k FROM generate_series(1, 240) s (n)");
    server.update("ALTER TABLE few COMPACT; SET distribution_threshold = 0");
    table.add(cpu(cluster, "SELECT 1", runs, _ -> server.run("SELECT 1")));
    table.add(
        cpu(
            cluster,
            "One row inserted",
            runs,
            run -> server.update("INSERT INTO log VALUES (" + run + ")")));
    table.add(
        cpu(cluster, "A query that gathers", runs, _ -> server.run("SELECT sum(n) FROM few")));
    table.add(
        cpu(
            cluster,
            "One that also shuffles",
            runs,
            _ -> server.run("SELECT k, sum(n) FROM few GROUP BY k")));
    table.add(idle(cluster, "An idle second"));
  }

  private String measureTablets(SheafCluster cluster, List<List<String>> table) throws Exception {
    FlightConnection server = cluster.first();
    long before = heapInUse(server.process());
    TabletsBenchmark tablets = new TabletsBenchmark(days, BUCKETS);
    tablets.create(server);
    tablets.fill(server);
    String count = String.format(Locale.ROOT, "%,d tablets", days * BUCKETS);
    table.add(idle(cluster, "An idle second with " + count));
    table.add(
        cpu(
            cluster,
            "Planning a scan of them all",
            3,
            _ -> server.run("EXPLAIN SELECT sum(n) FROM t")));
    return "With %s, a node's heap holds %,d bytes for each.%n"
        .formatted(count, (heapInUse(server.process()) - before) / days / BUCKETS);
  }

  private List<String> idle(SheafCluster cluster, String name) throws Exception {
    return cpu(cluster, name, Math.ceilDiv(runs, 100), _ -> Thread.sleep(Duration.ofSeconds(1)));
  }

  private static List<String> cpu(
      SheafCluster cluster, String name, int count, Timings.Variant work) throws Exception {
    for (int run = 0; run < 2 * count; run++) {
      work.run(run);
    }
    List<Duration> before = cluster.processes().stream().map(Footprint::cpuTime).toList();
    for (int run = 0; run < count; run++) {
      work.run(run);
    }
    double[] millis = new double[before.size()];
    Arrays.setAll(
        millis,
        node ->
            (double)
                    Footprint.cpuTime(cluster.processes().get(node))
                        .minus(before.get(node))
                        .toMillis()
                / count);
    return List.of(
        name,
        Integer.toString(millis.length),
        number(millis[0]),
        number(Arrays.stream(millis).skip(1).average().orElse(0)));
  }

  private static long heapInUse(ProcessHandle server) throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String pid = Long.toString(server.pid());
    var _ = Commands.run(List.of(jcmd, pid, "GC.run"), Map.of());
    return HEAP_USED
        .matcher(Commands.run(List.of(jcmd, pid, "GC.heap_info"), Map.of()))
        .results()
        .mapToLong(used -> Long.parseLong(used.group(1)) << 10)
        .sum();
  }
}
