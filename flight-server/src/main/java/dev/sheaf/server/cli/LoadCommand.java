package dev.sheaf.server.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.sheaf.external.scan.Tally;
import dev.sheaf.server.flight.FileUploads;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.statement.LoadRequest;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "load",
    description = "Load files from this machine into a table, all or nothing.",
    modelTransformer = FileOptions.OfReading.class,
    sortOptions = false)
final class LoadCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;
  @Mixin private ConnectionOptions target = new ConnectionOptions();

  @Option(
      names = "--table",
      paramLabel = "[DB.]TABLE",
      required = true,
      description = "The table. If it does not exist, it is created with the files' columns.")
  private String tableName = "";

  @Option(
      names = "--label",
      paramLabel = "NAME",
      description = "Makes the load commit at most once.")
  private String label = "";

  @Option(
      names = "--columns",
      paramLabel = "SQL",
      description = "Names the files' columns, and works out others: 'a, b, c = a + b'.")
  private String columns = "";

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "Loads only the rows that meet a condition.")
  private String where = "";

  @Option(
      names = "--partial-update",
      description = "Has a Unique Key table keep the columns that the files lack.")
  private @Nullable Boolean partialUpdate;

  @Parameters(
      paramLabel = "FILE",
      description = "Files, folders or quoted globs. With - or none, standard input.")
  private List<String> patterns = List.of();

  @Override
  public Integer call() {
    TableName table = TableName.parse(tableName);
    if (patterns.isEmpty() && Terminals.isInteractive()) {
      throw new CommandLine.ParameterException(
          requireNonNull(command).commandLine(), "Name the files to load, or - for standard input");
    }
    List<FileSender.Input> inputs =
        (patterns.isEmpty() ? List.of("-") : patterns)
            .stream().flatMap(FileSender.Input::find).toList();
    LoadRequest request =
        new LoadRequest(
            Strings.nullToEmpty(table.database()),
            table.name(),
            label,
            true,
            partialUpdate,
            columns,
            where,
            List.of(),
            List.of(),
            false,
            FileOptions.given(requireNonNull(command)));
    try (Connection connection = target.connect(false)) {
      ProgressBar progress = new ProgressBar(Terminals.OUT);
      FileUploads.Reply reply;
      try (progress) {
        reply = new FileSender(connection, progress).load(request, inputs);
      }
      report(reply, table, progress);
    }
    return CommandLine.ExitCode.OK;
  }

  private void report(FileUploads.Reply reply, TableName table, ProgressBar progress) {
    PrintWriter out = Terminals.OUT;
    LoadRecord record = reply.record();
    if (record == null) {
      out.println(
          "A load with the label "
              + Terminals.printable(label)
              + " has already committed; nothing was loaded");
      return;
    }
    if (!reply.created().isEmpty()) {
      out.println("Created " + table + ":");
      int width =
          reply.created().stream().mapToInt(column -> column.getFirst().length()).max().orElse(0);
      reply
          .created()
          .forEach(
              column ->
                  out.println(
                      "  "
                          + Terminals.printable(
                              Strings.padEnd(column.getFirst(), width + 2, ' ')
                                  + column.getLast())));
    }
    reply.remarks().forEach(remark -> out.println(Terminals.printable(remark)));
    Tally.Counts counts = record.counts();
    if (counts.empty() > 0) {
      out.println("Passed over " + Terminals.count(counts.empty(), "empty row"));
    }
    if (counts.rejected() > 0) {
      out.println(
          "Skipped %s: SELECT * FROM rejected_rows(%d)"
              .formatted(Terminals.count(counts.rejected(), "bad row"), record.id()));
    }
    out.println(progress.summary("Loaded", counts.accepted(), "into " + table));
  }
}
