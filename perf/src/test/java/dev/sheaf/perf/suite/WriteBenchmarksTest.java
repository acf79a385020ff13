package dev.sheaf.perf.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.perf.engine.RowFile;
import dev.sheaf.perf.run.ClientsBenchmark;
import dev.sheaf.perf.run.ExportBenchmark;
import dev.sheaf.perf.run.LoadBenchmark;
import dev.sheaf.perf.run.ServeBenchmark;
import dev.sheaf.perf.run.WaysInBenchmark;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Each benchmark checks its own answers, and throws if one is wrong.
class WriteBenchmarksTest {
  private static final Orders ORDERS = new Orders(100_000);

  @TempDir Path data;

  @Test
  void upsertsLeaveWhatDuckDbsDo() throws Exception {
    assertThat(new LoadBenchmark(ORDERS, Suites.LIMITS, data).run(Suites.SHEAF, true))
        .contains("DuckDB, INSERT OR REPLACE", "DuckDB, MERGE with no index", "by status");
  }

  @Test
  void everyFormatArrivesWholeByEveryWay() throws Exception {
    var _ = Suites.clickHouse();
    Table events = EventsSuite.of(500).tables().getFirst();
    assertThat(
            new WaysInBenchmark(events, List.of(RowFile.Format.values()), 0)
                .run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("ORC", "Stream Load");
  }

  @Test
  void everyExportHasTheRowsOfItsTable() throws Exception {
    Table events = EventsSuite.of(500).tables().getFirst();
    assertThat(new ExportBenchmark(events, 0).run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("Parquet", "JSON Lines");
  }

  /// Spark's time goes to its own tests.
  @Test
  void everyClientMovesEveryRow() throws Exception {
    var _ = Suites.clickHouse();
    List<String> clients = List.of("jdbc", "java-adbc", "pyarrow", "adbc", "pandas", "polars");
    assertThat(
            new ClientsBenchmark(List.of(25_000L), clients, 0)
                .run(Suites.SHEAF, Suites.LIMITS, data))
        .contains(clients);
  }

  @Test
  void everySmallWriteLandsAndEveryKeyIsFound() throws Exception {
    assertThat(new ServeBenchmark(ORDERS, 300, 100, 4).run(Suites.SHEAF, Suites.LIMITS, data))
        .contains("lookup by key", "insert", "upsert");
  }
}
