package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.perf.engine.Answer;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import dev.sheaf.perf.engine.Engine.Compression;
import dev.sheaf.perf.engine.RowFile;
import dev.sheaf.perf.engine.RowFile.Format;
import dev.sheaf.perf.engine.SheafEngine;
import dev.sheaf.perf.suite.Checksum;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// Loads a suite's tables from each kind of file into each engine, and checks what arrived.
public record SortedLoadBenchmark(
    Suite suite, Engine.Limits limits, Path folder, Consumer<String> progress) {
  private static final Duration QUIET = Duration.ofMillis(500);

  /// A table whose files have been written, and its [Checksum] before that.
  private record Source(Table table, Answer checksum) {
    long rows() {
      return Long.parseLong(String.valueOf(checksum.rows().getFirst().getFirst()));
    }
  }

  public SortedLoadReport run(SheafEngine sheaf, List<Engine> peers) throws Exception {
    List<Engine> engines = new ArrayList<>(List.of(sheaf.reading(files())));
    engines.addAll(peers);
    List<Source> sources = writeFiles();
    List<SortedLoadReport.Load> loads = new ArrayList<>();
    for (Format format : Format.values()) {
      for (Engine engine : engines) {
        loads.add(load(engine, sources, format, Compression.DEFAULT));
      }
    }
    for (Engine engine : engines) {
      if (engine.offersZstd()) {
        loads.add(load(engine, sources, Format.PARQUET, Compression.ZSTD));
      }
    }
    long rows = sources.stream().mapToLong(Source::rows).sum();
    return new SortedLoadReport(suite, limits, rows, loads);
  }

  private List<Source> writeFiles() throws Exception {
    progress.accept("Writing the files of " + suite.size());
    Files.createDirectories(files());
    List<Source> sources = new ArrayList<>();
    Engine writer = new DuckDbEngine();
    Path data = Files.createTempDirectory(folder, "writer");
    try (Engine.Instance duckDb = writer.start(data, limits)) {
      for (Table table : suite.tables()) {
        duckDb.load(table);
        for (Format format : Format.values()) {
          new RowFile(table, format, files()).write(duckDb);
        }
        sources.add(new Source(table, checksum(writer, duckDb, table)));
      }
    }
    MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    return sources;
  }

  /// Each load has a newly started engine, on an empty folder.
  private SortedLoadReport.Load load(
      Engine engine, List<Source> sources, Format format, Compression compression)
      throws Exception {
    progress.accept(
        "Loading %s into %s".formatted(SortedLoadReport.title(format, compression), engine.name()));
    Path data = Files.createTempDirectory(folder, "data");
    double seconds = 0;
    Duration merging = Duration.ZERO;
    try (Engine.Instance instance = engine.start(data, limits)) {
      for (Source source : sources) {
        instance.create(source.table(), compression);
      }
      Footprint.awaitQuiet(List.of(instance.process()), QUIET);
      for (Source source : sources) {
        Table table = source.table();
        seconds += Timings.seconds(() -> instance.insert(new RowFile(table, format, files())));
        merging = merging.plus(instance.settle(table));
        Optional<String> difference =
            checksum(engine, instance, table).differenceFrom(source.checksum());
        checkState(
            difference.isEmpty(),
            "%s has the wrong %s from %s: %s",
            engine.name(),
            table.name(),
            format,
            difference.orElse(""));
      }
    }
    long bytes = Footprint.bytesOnDisk(data);
    MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    return new SortedLoadReport.Load(
        engine.name(), format, compression, seconds, merging.toMillis() / 1e3, bytes);
  }

  private static Answer checksum(Engine engine, Engine.Instance instance, Table table)
      throws Exception {
    return instance.run(Checksum.of(table).sql(0, engine.dialect()).orElseThrow());
  }

  private Path files() {
    return folder.resolve("files");
  }
}
