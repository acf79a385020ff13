package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.RowFile;
import dev.sheaf.perf.engine.RowFile.Format;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Checksum;
import dev.sheaf.perf.suite.Table;
import dev.sheaf.server.access.RootPassword;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Loads one table from each format by each way in, beside DuckDB, and checks what arrived.
///
/// @param runs how many are timed, after two that are not
public record WaysInBenchmark(Table table, List<Format> formats, int runs) {
  private static final Duration QUIET = Duration.ofMillis(200);

  private record Way(String name, Engine engine, Engine.Instance instance, Load load) {}

  private interface Load {
    void run(RowFile file) throws Exception;
  }

  public String run(SheafEngine sheaf, Engine.Limits limits, Path folder) throws Exception {
    Path files = Files.createDirectories(folder.resolve("files"));
    Engine peer = new DuckDbEngine();
    try (Engine.Instance duckDb =
            peer.start(Files.createDirectories(folder.resolve("peer")), limits);
        FlightConnection server = sheaf.reading(files).start(folder.resolve("data"), limits)) {
      duckDb.load(table);
      for (Format format : EnumSet.of(Format.PARQUET, formats.toArray(Format[]::new))) {
        new RowFile(table, format, files).write(duckDb);
      }
      Answer expected = checksum(peer, duckDb);
      List<Way> ways =
          List.of(
              new Way(
                  "DuckDB",
                  peer,
                  duckDb,
                  file ->
                      duckDb.insert(
                          file.format() == Format.ORC
                              ? new RowFile(table, Format.PARQUET, files)
                              : file)),
              new Way("FILES", sheaf, server, server::insertFromFiles),
              new Way("Stream Load", sheaf, server, file -> put(file, server)),
              new Way(
                  "Command", sheaf, server, file -> Commands.sheaf(sheaf, server, "load", file)));
      List<List<String>> rows = new ArrayList<>();
      rows.add(
          Stream.concat(
                  Stream.of("Format", "MiB"),
                  ways.stream()
                      .map(way -> way.name + (way.engine.equals(peer) ? " (ms)" : " (ms, ratio)")))
              .toList());
      for (Format format : formats) {
        rows.add(measure(new RowFile(table, format, files), ways, expected));
        System.err.println(rows.getLast());
      }
      return "%s, %s rows. For ORC, DuckDB's time is that for Parquet.\n\n%s"
          .formatted(table.name(), expected.rows().getFirst().getFirst(), Markdown.table(rows));
    }
  }

  private List<String> measure(RowFile file, List<Way> ways, Answer expected) throws Exception {
    List<Timings> timings = Stream.generate(Timings::new).limit(ways.size()).toList();
    int warmUps = runs == 0 ? 0 : 2;
    for (int run = 0; run < Math.max(1, warmUps + runs); run++) {
      for (int i = 0; i < ways.size(); i++) {
        Way way = ways.get(i);
        way.instance.update("DROP TABLE IF EXISTS " + table.name());
        way.instance.create(table, Engine.Compression.DEFAULT);
        if (runs > 0) {
          Footprint.awaitIdle(ways.getLast().instance.process(), QUIET);
        }
        (run < warmUps ? new Timings() : timings.get(i)).time(() -> way.load.run(file));
        Optional<String> difference =
            run == 0
                ? checksum(way.engine, way.instance).differenceFrom(expected)
                : Optional.empty();
        checkState(
            difference.isEmpty(),
            "%s has the wrong rows from %s: %s",
            way.name,
            file.format(),
            difference.orElse(""));
      }
    }
    double peer = timings.getFirst().medianMillis();
    List<String> row =
        new ArrayList<>(
            List.of(
                file.format().toString(),
                Markdown.number((double) Files.size(file.path()) / 0x1p20),
                Markdown.number(peer)));
    timings.stream()
        .skip(1)
        .forEach(
            own ->
                row.add(
                    Markdown.number(own.medianMillis())
                        + ", "
                        + Markdown.number(peer / own.medianMillis())));
    return row;
  }

  private Answer checksum(Engine engine, Engine.Instance instance) throws Exception {
    return instance.run(Checksum.of(table).sql(0, engine.dialect()).orElseThrow());
  }

  private void put(RowFile file, FlightConnection server) throws Exception {
    String format =
        file.format().name().startsWith("CSV") ? "csv_with_names" : file.format().name();
    String reply =
        Commands.run(
            List.of(
                "curl",
                "--silent",
                "--noproxy",
                "*",
                "--user",
                RootPassword.USER + ":" + server.password(),
                "--header",
                "format: " + format,
                "--upload-file",
                file.path().toString(),
                server.httpUrl().resolve("/api/main/" + table.name() + "/_stream_load").toString()),
            Map.of());
    checkState(reply.contains("\"Status\":\"Success\""), reply);
  }
}
