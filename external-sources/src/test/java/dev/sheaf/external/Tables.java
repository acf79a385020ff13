package dev.sheaf.external;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Destination;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.ReadOptions;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.scan.FileTable;
import dev.sheaf.external.scan.Tally;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Reads file tables for tests.
public final class Tables {
  private static final Path SHARED_DATA =
      Path.of(System.getProperty("sheaf.root"), "..", "shared", "data");

  private Tables() {}

  public static FileTable open(Path... files) {
    return open(Arrays.stream(files).map(InputFile::of).toList());
  }

  public static FileTable open(List<InputFile> files) {
    return with(
        files,
        Destination.NONE,
        Map.of(),
        request -> FileTables.open(request, _ -> new Tally(_ -> {})));
  }

  /// Opens a file that is bound for some columns. Options are names and values in turn.
  public static FileTable open(Path file, List<Field> wanted, String... options) {
    return with(
        List.of(InputFile.of(file)),
        new Destination(wanted, List.of(), false, false),
        pairs(options),
        request -> FileTables.open(request, _ -> new Tally(_ -> {})));
  }

  public static FileTable open(
      Path file,
      Destination destination,
      Map<String, String> options,
      Function<ReadRequest, FileRows> format) {
    return with(
        List.of(InputFile.of(file)),
        destination,
        options,
        request -> new FileTable("test", format.apply(request), request, _ -> new Tally(_ -> {})));
  }

  public static Map<String, String> pairs(String... keysAndValues) {
    Map<String, String> pairs = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      pairs.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return pairs;
  }

  private static FileTable with(
      List<InputFile> files,
      Destination destination,
      Map<String, String> options,
      Function<ReadRequest, FileTable> opener) {
    try (MemoryBudget budget = new MemoryBudget(512 << 20);
        MemoryScope scope = budget.newScope()) {
      return opener.apply(
          new ReadRequest(
              files,
              ReadOptions.of(options),
              destination,
              false,
              new Workspace(scope, Kernels.PLAIN),
              Crew.withOwnThreads(2),
              () -> {}));
    }
  }

  /// Public data from beside the checkout. Without it, the test is skipped.
  public static List<InputFile> shared(String pattern) {
    assumeTrue(Files.isDirectory(SHARED_DATA), "The shared data is absent");
    return FileFinder.within(SHARED_DATA).find(pattern);
  }

  /// Each column as `name TYPE`.
  public static List<String> schema(FileTable table) {
    return table.fields().stream().map(field -> field.name() + " " + field.type()).toList();
  }

  /// Each row as its values' text forms, between bars.
  public static List<String> lines(FileTable table) {
    return rows(table, allColumns(table)).stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> ValueText.format(row.get(i), table.fields().get(i).type()))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  public static List<Integer> allColumns(FileTable table) {
    return IntStream.range(0, table.fields().size()).boxed().toList();
  }

  /// Reads on two threads, and puts the rows in the order of their morsels.
  public static List<List<Value>> rows(FileTable table, List<Integer> columns) {
    Map<Long, List<List<Value>>> byMorsel = new ConcurrentSkipListMap<>();
    try (MemoryBudget budget = new MemoryBudget(512 << 20);
        MemoryScope scope = budget.newScope();
        WorkerPool pool = new WorkerPool(2)) {
      Source scan = table.open(columns, new Workspace(scope, Kernels.SIMD));
      PipelineGraph graph = new PipelineGraph();
      graph.from(scan, new Profile()).into(() -> new Collector(byMorsel), new Profile());
      pool.prepare(graph, 2).run();
    }
    return byMorsel.values().stream().flatMap(List::stream).toList();
  }

  private static final class Collector implements Sink.Writer {
    private final Map<Long, List<List<Value>>> byMorsel;
    private long morsel;

    Collector(Map<Long, List<List<Value>>> byMorsel) {
      this.byMorsel = byMorsel;
    }

    @Override
    public void advanceTo(long morsel) {
      this.morsel = morsel;
    }

    @Override
    public Sink.Push push(Batch batch) {
      List<List<Value>> rows = byMorsel.computeIfAbsent(morsel, _ -> new ArrayList<>());
      for (int row = 0; row < batch.rows(); row++) {
        List<Value> values = new ArrayList<>();
        for (int column = 0; column < batch.columnCount(); column++) {
          values.add(batch.column(column).get(row));
        }
        rows.add(values);
      }
      return Sink.Push.NEEDS_INPUT;
    }
  }
}
