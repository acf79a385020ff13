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
import dev.sheaf.perf.suite.Dialect;
import dev.sheaf.perf.suite.Suite;
import dev.sheaf.perf.suite.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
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
    for (Engine engine : engines) {
      loads.addAll(loadEveryWay(engine, sources));
    }
    loads.sort(
        Comparator.comparing(SortedLoadReport.Load::compression)
            .thenComparing(SortedLoadReport.Load::format));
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
        for (Format format : Format.COMMON) {
          new RowFile(table, format, files()).write(duckDb);
        }
        sources.add(new Source(table, checksum(writer, duckDb, table)));
      }
    }
    MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    return sources;
  }

  /// The engine is newly started, on an empty folder. Each load has a database of its own there.
  private List<SortedLoadReport.Load> loadEveryWay(Engine engine, List<Source> sources)
      throws Exception {
    Path data = Files.createTempDirectory(folder, "data");
    List<SortedLoadReport.Load> loads = new ArrayList<>();
    try (Engine.Instance instance = engine.start(data, limits)) {
      Loader loader = new Loader(engine, instance, data, sources);
      for (Format format : Format.COMMON) {
        loads.add(load(loader, format, Compression.DEFAULT));
      }
      if (engine.offersZstd()) {
        loads.add(load(loader, Format.PARQUET, Compression.ZSTD));
      }
    }
    MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    return loads;
  }

  private record Loader(Engine engine, Engine.Instance instance, Path data, List<Source> sources) {}

  private SortedLoadReport.Load load(Loader loader, Format format, Compression compression)
      throws Exception {
    Engine engine = loader.engine();
    Engine.Instance instance = loader.instance();
    progress.accept(
        "Loading %s into %s".formatted(SortedLoadReport.title(format, compression), engine.name()));
    String database = "from_%s_%s".formatted(format, compression);
    instance.update(
        "CREATE %s %s"
            .formatted(engine.dialect() == Dialect.DUCKDB ? "SCHEMA" : "DATABASE", database));
    instance.update("USE " + database);
    for (Source source : loader.sources()) {
      instance.create(source.table(), compression);
    }
    Footprint.awaitQuiet(List.of(instance.process()), QUIET);
    long bytesBefore = Footprint.bytesOnDisk(loader.data());
    double seconds = 0;
    Duration merging = Duration.ZERO;
    for (Source source : loader.sources()) {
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
    Footprint.awaitQuiet(List.of(instance.process()), QUIET);
    long bytes = Footprint.bytesOnDisk(loader.data()) - bytesBefore;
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
