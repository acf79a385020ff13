package dev.sheaf.server.cli;

import com.google.common.base.Strings;
import dev.sheaf.exec.arrow.ArrowExporter;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.exchange.Exchange;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.FileTables;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.file.FileTable;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.server.statement.IngestMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description = "Load CSV or Parquet files from this machine into a table, all or nothing.")
final class LoadCommand implements Callable<Integer> {
  private static final long MESSAGE_BYTES = 2 << 20;

  @Mixin private ConnectionOptions target = new ConnectionOptions();

  @Option(
      names = "--table",
      paramLabel = "[DB.]TABLE",
      required = true,
      description = "The table. If it does not exist, it is created with the files' columns.")
  private String tableName = "";

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Files, or quoted globs.")
  private List<String> patterns = List.of();

  @Override
  public Integer call() {
    TableName table = TableName.parse(tableName);
    List<InputFile> files = patterns.stream().flatMap(LoadCommand::find).toList();
    try (Connection connection = target.connect(false)) {
      Optional<List<Field>> existing = connection.describe(table);
      ProgressBar progress = new ProgressBar(Terminals.OUT);
      FileTable input =
          FileTables.open(
              files, existing.orElse(List.of()).stream().map(LoadCommand::asRead).toList());
      if (existing.isEmpty()) {
        printColumns(table, input);
      }
      IngestMode mode = existing.isEmpty() ? IngestMode.CREATE : IngestMode.APPEND;
      long written;
      try (progress;
          VectorSchemaRoot root =
              VectorSchemaRoot.create(ArrowTypes.toArrow(input.fields()), connection.allocator())) {
        written =
            connection.ingest(
                table,
                mode,
                root,
                send ->
                    read(
                        input,
                        root,
                        connection.newWorkspace(),
                        () -> {
                          send.run();
                          progress.advance(root.getRowCount(), input.rows());
                        }));
      }
      Terminals.OUT.println(progress.summary(written, table));
    }
    return CommandLine.ExitCode.OK;
  }

  /// A CSV reader leaves JSON and nested values as text, for the server to cast.
  private static Field asRead(Field column) {
    return column.type().isNested() || column.type().kind() == TypeKind.JSON
        ? new Field(column.name(), DataType.VARCHAR, column.nullable())
        : column;
  }

  /// A name that the shell has already expanded may itself hold a wildcard's characters.
  private static Stream<InputFile> find(String pattern) {
    return Files.exists(Path.of(pattern))
        ? Stream.of(InputFile.of(Path.of(pattern)))
        : FileFinder.anywhere().find(pattern).stream();
  }

  private static void printColumns(TableName table, FileTable input) {
    Terminals.OUT.println("Creating " + table + " from " + input.description() + ":");
    int width = input.fields().stream().mapToInt(field -> field.name().length()).max().orElse(0);
    for (Field field : input.fields()) {
      Terminals.OUT.println(
          "  " + Strings.padEnd(Terminals.printable(field.name()), width + 2, ' ') + field.type());
    }
  }

  /// Parses on every core, and fills `root` with the rows in the order of the files.
  private static void read(
      FileTable input, VectorSchemaRoot root, Workspace workspace, Runnable send) {
    int threads = Runtime.getRuntime().availableProcessors() + 1;
    try (MemoryScope _ = workspace.memory();
        WorkerPool workers = new WorkerPool(threads)) {
      var exporter = new ArrowExporter(input.fields(), root, MESSAGE_BYTES, workspace, send);
      List<Integer> columns = IntStream.range(0, input.fields().size()).boxed().toList();
      PipelineGraph graph = new PipelineGraph();
      Flow parsed = graph.from(input.open(columns, workspace), new Profile());
      Sink sink =
          () ->
              batch -> {
                exporter.append(batch);
                return Sink.Push.NEEDS_INPUT;
              };
      Exchange.gather(parsed, workspace, new Profile()).into(sink, new Profile());
      workers.prepare(graph, threads, false).run();
      exporter.flush();
    }
  }
}
