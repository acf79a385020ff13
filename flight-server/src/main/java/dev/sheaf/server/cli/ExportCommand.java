package dev.sheaf.server.cli;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.export.FileExport;
import dev.sheaf.external.file.FileFinder;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "export",
    description =
        "Write a table or a query's rows to a file on this machine, which appears whole or not at all.",
    modelTransformer = FileOptions.OfWriting.class,
    sortOptions = false)
final class ExportCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;
  @Mixin private ConnectionOptions target = new ConnectionOptions();

  @ArgGroup(multiplicity = "1")
  private Origin origin = new Origin();

  @Parameters(
      paramLabel = "FILE",
      description = "A .parquet, .csv, .tsv, .jsonl or .arrow file. Text may end in .gz or .zst.")
  private String path = "";

  static final class Origin {
    @Option(names = "--table", paramLabel = "[DB.]TABLE", description = "The table.")
    private @Nullable String table;

    @Option(
        names = {"-c", "--command"},
        paramLabel = "SQL",
        description = "The query.")
    private String query = "";
  }

  @Override
  public Integer call() {
    String query =
        origin.table == null
            ? origin.query
            : "SELECT * FROM " + TableName.parse(origin.table).toSql();
    try (Connection connection = target.connect(false)) {
      ProgressBar progress = new ProgressBar(Terminals.OUT);
      Workspace workspace = connection.newWorkspace();
      try (MemoryScope _ = workspace.memory()) {
        FileExport file =
            connection.read(query, fields -> start(fields, workspace), FileExport::write);
        long rows = file.commit();
        Terminals.OUT.println(
            progress.summary("Exported", rows, "to " + Terminals.printable(file.name())));
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private FileExport start(List<Field> fields, Workspace workspace) {
    FileExport file =
        FileExport.start(
            path,
            FileFinder.anywhere()::place,
            FileOptions.given(requireNonNull(command)),
            fields,
            Crew.withOwnThreads(Runtime.getRuntime().availableProcessors()),
            workspace);
    // Ctrl-C must not leave the draft behind.
    Runtime.getRuntime().addShutdownHook(new Thread(file::discard));
    return file;
  }
}
