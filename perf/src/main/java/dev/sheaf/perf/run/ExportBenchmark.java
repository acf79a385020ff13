package dev.sheaf.perf.run;

import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.RowFile;
import dev.sheaf.perf.engine.RowFile.Format;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Checksum;
import dev.sheaf.perf.suite.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// Exports one table to each format that DuckDB writes too, and has DuckDB check Sheaf's files.
///
/// @param runs how many are timed, after two that are not
public record ExportBenchmark(Table table, int runs) {
  private static final List<Format> FORMATS =
      List.of(Format.PARQUET, Format.CSV, Format.CSV_GZ, Format.JSON);

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    Path files = Files.createDirectories(folder.resolve("files"));
    Engine peer = new DuckDbEngine();
    String checksum = Checksum.of(table).sql(0, peer.dialect()).orElseThrow();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Format", "DuckDB (ms)", "FILES (ms, ratio)", "Command (ms, ratio)"));
    try (Engine.Instance duckDb =
            peer.start(Files.createDirectories(folder.resolve("peer")), limits);
        FlightConnection server = sheaf.reading(files).start(folder.resolve("data"), limits)) {
      duckDb.load(table);
      server.load(table);
      Answer expected = duckDb.run(checksum);
      for (Format format : FORMATS) {
        RowFile file = new RowFile(table, format, files);
        String export =
            "INSERT INTO FILES('%s') SELECT * FROM %s"
                .formatted(file.path().getFileName(), table.name());
        double ofPeer = millis(file, server, () -> file.write(duckDb));
        List<String> row = new ArrayList<>(List.of(format.toString(), Markdown.number(ofPeer)));
        for (Timings.Call way :
            List.<Timings.Call>of(
                () -> server.update(export), () -> Commands.sheaf(sheaf, server, "export", file))) {
          double own = millis(file, server, way);
          row.add(Markdown.number(own) + ", " + Markdown.number(ofPeer / own));
          duckDb.update("DROP TABLE " + table.name());
          duckDb.create(table, Engine.Compression.DEFAULT);
          duckDb.insert(file);
          duckDb
              .run(checksum)
              .differenceFrom(expected)
              .ifPresent(
                  difference -> {
                    throw new IllegalStateException(
                        "The export to %s is wrong: %s".formatted(format, difference));
                  });
        }
        rows.add(row);
        System.err.println(row);
      }
    }
    return Markdown.table(rows);
  }

  private double millis(RowFile file, FlightConnection server, Timings.Call export)
      throws Exception {
    Timings timings = new Timings();
    for (int run = runs == 0 ? 0 : -2; run < Math.max(1, runs); run++) {
      Files.deleteIfExists(file.path());
      if (runs > 0) {
        Footprint.awaitIdle(server.process(), Duration.ofMillis(200));
      }
      (run < 0 ? new Timings() : timings).time(export);
    }
    return timings.medianMillis();
  }
}
