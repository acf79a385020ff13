package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;
import static dev.sheaf.perf.run.Markdown.number;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Orders;
import dev.sheaf.perf.suite.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// Loads a table with a key, replaces a tenth of its rows a few times over, and scans it.
public record LoadBenchmark(Orders orders, Engine.Limits limits, Path folder) {
  private static final int UPSERTS = 3;
  private static final Duration QUIET = Duration.ofSeconds(3);
  private static final String TOTALS =
      "SELECT status, count(*), sum(amount), sum(items), max(user_id) FROM orders GROUP BY status ORDER BY status";

  /// `%s` is the table, and `%d` changes from run to run.
  private static final Map<String, String> SCANS =
      ImmutableMap.of(
          "sum", "SELECT sum(amount + %2$d) FROM %1$s",
          "filter and sum", "SELECT count(*), sum(amount) FROM %s WHERE items > 3 AND amount > %d",
          "by status",
              "SELECT status, count(*), sum(amount) FROM %s WHERE amount > %d GROUP BY status",
          "by day",
              "SELECT placed_on, sum(amount), max(items) FROM %s WHERE user_id > %d GROUP BY placed_on");

  /// @param upsertSeconds the median
  private record Writes(
      String engine, double loadSeconds, double upsertSeconds, long bytes, Answer totals) {}

  public String run(SheafEngine sheaf, boolean withPeers) throws Exception {
    List<Writes> writes = new ArrayList<>();
    List<List<String>> scans = new ArrayList<>();
    scans.add(
        List.of(
            "Scan",
            "Duplicate (ms)",
            "Just updated (ms)",
            "Ratio",
            "Once compacted (ms)",
            "Ratio"));
    Table keyed = orders.table("orders", "PRIMARY KEY (" + Orders.KEY + ")");
    Path data = folder.resolve("sheaf");
    try (Engine.Instance server = sheaf.start(data, limits)) {
      awaitQuiet(server);
      writes.add(write("Sheaf", server, keyed.definition(), data));
      server.update("DROP TABLE orders FORCE");
      scans.addAll(scan(server, keyed));
    }
    for (boolean indexed : withPeers ? List.of(true, false) : List.<Boolean>of()) {
      data = Files.createDirectory(folder.resolve("duckdb-" + indexed));
      try (Engine.Instance peer = new DuckDbEngine().start(data, limits)) {
        String key = indexed ? ", PRIMARY KEY (" + Orders.KEY + ")" : "";
        String definition = "CREATE TABLE orders (" + Table.columns(keyed.fields()) + key + ")";
        writes.add(
            write(
                indexed ? "DuckDB, INSERT OR REPLACE" : "DuckDB, MERGE with no index",
                peer,
                definition,
                data));
        Optional<String> difference =
            writes.getFirst().totals.differenceFrom(writes.getLast().totals);
        checkState(difference.isEmpty(), "The engines' tables differ: %s", difference);
      }
    }
    return Markdown.table(report(writes)) + "\n" + Markdown.table(scans);
  }

  private Writes write(String name, Engine.Instance engine, String definition, Path data)
      throws Exception {
    engine.update(definition);
    double load = Timings.seconds(() -> engine.write(orders.table("orders", ""), ""));
    Timings upserts = new Timings();
    for (int version = 1; version <= UPSERTS; version++) {
      Table updates = orders.updates("orders", version);
      upserts.time(() -> engine.write(updates, Orders.KEY));
    }
    Answer totals = engine.run(TOTALS);
    awaitQuiet(engine);
    return new Writes(
        name, load, upserts.medianMillis() / 1000, Footprint.bytesOnDisk(data), totals);
  }

  /// Compaction yields to the scans, but is at work beside the first of them.
  private List<List<String>> scan(Engine.Instance server, Table keyed) throws Exception {
    server.load(orders.table("plain", "DUPLICATE KEY (" + Orders.KEY + ")"));
    server.load(keyed);
    var _ = timeScans(server);
    awaitQuiet(server);
    server.write(orders.updates("orders", 1), Orders.KEY);
    Map<String, List<Double>> updated = timeScans(server);
    awaitQuiet(server);
    Map<String, List<Double>> compacted = timeScans(server);
    List<List<String>> rows = new ArrayList<>();
    updated.forEach(
        (name, soon) -> {
          List<Double> later = requireNonNull(compacted.get(name));
          rows.add(
              List.of(
                  name,
                  number(later.getFirst()),
                  number(soon.getLast()),
                  number(soon.getLast() / soon.getFirst()),
                  number(later.getLast()),
                  number(later.getLast() / later.getFirst())));
        });
    return rows;
  }

  /// The median times on the Duplicate and the Primary Key table, which take turns.
  private static Map<String, List<Double>> timeScans(Engine.Instance server) throws Exception {
    Map<String, List<Double>> medians = new LinkedHashMap<>();
    for (Map.Entry<String, String> scan : SCANS.entrySet()) {
      List<Timings> tables = List.of(new Timings(), new Timings());
      for (int run = 0; run < 9; run++) {
        for (int table = 0; table < 2; table++) {
          String query = scan.getValue().formatted(table == 0 ? "plain" : "orders", run + 2);
          (run < 2 ? new Timings() : tables.get(table)).time(() -> server.run(query));
        }
      }
      medians.put(scan.getKey(), Lists.transform(tables, Timings::medianMillis));
    }
    return medians;
  }

  private List<List<String>> report(List<Writes> writes) {
    List<List<String>> rows = new ArrayList<>();
    String load = String.format(Locale.ROOT, "Load of %,d rows (s)", orders.count());
    rows.add(List.of("Engine", load, "Upsert of a tenth (s)", "Over Sheaf's", "On disk (MiB)"));
    for (Writes each : writes) {
      rows.add(
          List.of(
              each.engine,
              number(each.loadSeconds),
              number(each.upsertSeconds),
              number(each.upsertSeconds / writes.getFirst().upsertSeconds),
              number(each.bytes / 0x1p20)));
    }
    return rows;
  }

  private static void awaitQuiet(Engine.Instance engine) {
    Footprint.awaitIdle(engine.process(), QUIET);
  }
}
