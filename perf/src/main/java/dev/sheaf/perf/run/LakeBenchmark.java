package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;
import static dev.sheaf.perf.run.Markdown.number;

import com.google.common.collect.Lists;
import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.RowFile;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Query;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// A suite's queries on Iceberg tables, beside DuckDB on the same Parquet files.
public record LakeBenchmark(Suite suite) {
  private static final int SETTLING_PASSES = 3;

  /// Has pyiceberg make a table of each Parquet file.
  private static final String WRITER =
      """
      import pathlib, sys
      from pyarrow import parquet
      from pyiceberg.catalog.memory import InMemoryCatalog
      folder = pathlib.Path(sys.argv[1])
      catalog = InMemoryCatalog("lake", warehouse=str(folder))
      catalog.create_namespace("suite")
      for file in folder.glob("*.parquet"):
          rows = parquet.read_table(file)
          catalog.create_table(("suite", file.stem), rows.schema).append(rows)
      """;

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    Path lake = Files.createDirectory(folder.resolve("lake"));
    writeTables(lake, limits);
    try (Engine.Instance duckDb = new DuckDbEngine().start(folder, limits);
        FlightConnection warm = sheaf.reading(lake).start(folder.resolve("sheaf"), limits);
        FlightConnection cold = warm.another()) {
      duckDb.update("SET parquet_metadata_cache = true");
      cold.update("SET enable_scan_datacache = false");
      warm.update("CREATE CATALOG lake PROPERTIES ('type' = 'iceberg', 'warehouse' = '.')");
      for (Table table : suite.tables()) {
        duckDb.update(
            "CREATE VIEW %s AS FROM '%s/suite/%s/data/*.parquet'"
                .formatted(table.name(), lake.toString().replace("'", "''"), table.name()));
        warm.update(
            "CREATE VIEW %s AS SELECT * FROM lake.suite.%s".formatted(table.name(), table.name()));
      }
      for (Query statement : suite.setUp()) {
        duckDb.update(statement.sql(0));
        warm.update(statement.sql(0));
      }
      for (int pass = 0; pass < SETTLING_PASSES; pass++) {
        for (Query query : suite.queries()) {
          Answer expected = duckDb.run(query.sql(pass));
          for (FlightConnection server : List.of(cold, warm)) {
            Optional<String> difference = server.run(query.sql(pass)).differenceFrom(expected);
            checkState(difference.isEmpty(), "%s: %s", query.name(), difference);
          }
        }
      }
      Footprint.awaitQuiet(List.of(warm.process()), Duration.ofMillis(200));
      return suite.size() + "\n\n" + compare(List.of(duckDb, cold, warm));
    }
  }

  private String compare(List<Engine.Instance> engines) throws Exception {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "Query",
            "DuckDB (ms)",
            "Sheaf, from the files (ms)",
            "Ratio",
            "Sheaf, from its cache (ms)",
            "Ratio"));
    double[] totals = new double[engines.size()];
    double[] logarithms = new double[engines.size()];
    for (Query query : suite.queries()) {
      double[] millis =
          Timings.warmMillisInTurn(
              Lists.transform(engines, engine -> run -> engine.run(query.sql(run))));
      table.add(row(query.name(), millis));
      for (int at = 0; at < millis.length; at++) {
        totals[at] += millis[at];
        logarithms[at] += Math.log(millis[at]) / suite.queries().size();
      }
    }
    table.add(row("Total", totals));
    table.add(row("Geometric mean", Arrays.stream(logarithms).map(Math::exp).toArray()));
    return Markdown.table(table);
  }

  private static List<String> row(String name, double[] millis) {
    return List.of(
        name,
        number(millis[0]),
        number(millis[1]),
        number(millis[0] / millis[1]),
        number(millis[2]),
        number(millis[0] / millis[2]));
  }

  private void writeTables(Path lake, Engine.Limits limits) throws Exception {
    try (Engine.Instance duckDb = new DuckDbEngine().start(lake, limits)) {
      for (Table table : suite.tables()) {
        var _ = duckDb.load(table);
        new RowFile(table, RowFile.Format.PARQUET, lake).write(duckDb);
      }
    }
    Process python =
        new ProcessBuilder(
                Path.of(System.getProperty("sheaf.root"), ".venv/bin/python").toString(),
                "-c",
                WRITER,
                lake.toString())
            .inheritIO()
            .start();
    checkState(python.waitFor() == 0, "pyiceberg could not write the tables");
  }
}
