package dev.sheaf.perf.cli;

import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.RowFile;
import dev.sheaf.perf.run.ExportBenchmark;
import dev.sheaf.perf.run.LoadBenchmark;
import dev.sheaf.perf.run.SortedLoadBenchmark;
import dev.sheaf.perf.run.WaysInBenchmark;
import dev.sheaf.perf.suite.EventsSuite;
import dev.sheaf.perf.suite.Orders;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.perf.suite.TpchSuite;
import dev.sheaf.perf.suite.WeblogSuite;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "load",
    description = {
      "Time bulk upserts beside DuckDB, and scans of updated rows.",
      "With --suite, time sorted loads from Parquet, CSV and Arrow batches beside the peers.",
      "With --ways as well, time each format through each way in, beside DuckDB.",
      "With --exports instead, time each format through each way out."
    })
final class LoadCommand implements Callable<Integer> {
  private static final long ORDERS = 50_000_000;
  private static final int RUNS = 5;

  @Option(
      names = "--suite",
      paramLabel = "NAME",
      description = "The suite whose tables are loaded: ${COMPLETION-CANDIDATES}.")
  private @Nullable SuiteName suite;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description =
          "The rows of the table: as in the suite, or else 50 million. Each upsert replaces a tenth.")
  private @Nullable Long rows;

  @Option(names = "--scale", paramLabel = "N", description = "The scale factor of TPC-H.")
  private double scale = 1;

  @Option(
      names = "--no-peers",
      description = "Leave the peers out, and with them the check of the upserts.")
  private boolean noPeers;

  @Option(
      names = "--ways",
      description = "Load the suite's largest table by FILES, Stream Load and the command line.")
  private boolean everyWay;

  @Option(names = "--exports", description = "Export that table by FILES and the command line.")
  private boolean exports;

  @Option(
      names = "--formats",
      paramLabel = "NAME",
      split = ",",
      description = "For --ways: ${COMPLETION-CANDIDATES} (default: all).")
  private List<RowFile.Format> formats = List.of(RowFile.Format.values());

  @Mixin private PeerOptions peers = new PeerOptions();
  @Mixin private EngineOptions engine = new EngineOptions();

  private enum SuiteName {
    EVENTS(command -> EventsSuite.of(command.rowsOr(EventsCommand.ROWS))),
    WEBLOG(command -> WeblogSuite.of(command.rowsOr(WeblogCommand.ROWS))),
    TPCH(command -> TpchSuite.of(command.scale));

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    private final Function<LoadCommand, Suite> source;

    SuiteName(Function<LoadCommand, Suite> source) {
      this.source = source;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public Integer call() throws Exception {
    if (suite == null) {
      Orders orders = new Orders(rowsOr(ORDERS));
      boolean besideDuckDb = !peers(EnumSet.of(Peer.DUCKDB)).isEmpty();
      return engine.print(
          (sheaf, limits, folder) ->
              new LoadBenchmark(orders, limits, folder).run(sheaf, besideDuckDb));
    }
    Suite tables = suite.source.apply(this);
    if (everyWay || exports) {
      // In every suite, that is also the one with the most columns.
      Table widest =
          Collections.max(tables.tables(), Comparator.comparingInt(table -> table.fields().size()));
      return engine.print(
          exports
              ? new ExportBenchmark(widest, RUNS)::run
              : new WaysInBenchmark(widest, formats, RUNS)::run);
    }
    return engine.print(
        (sheaf, limits, folder) ->
            new SortedLoadBenchmark(tables, limits, folder, System.err::println)
                .run(sheaf, peers(EnumSet.allOf(Peer.class)))
                .toMarkdown());
  }

  private List<Engine> peers(Set<Peer> able) {
    return noPeers ? List.of() : peers.among(able);
  }

  private long rowsOr(long usual) {
    return rows == null ? usual : rows;
  }
}
