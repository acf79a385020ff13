package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.node.FolderCheck;
import dev.sheaf.server.node.FolderInUseException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Verify every file of a stopped node.")
final class CheckCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder (default: ./sheaf-data).")
  private Path data = NodeOptions.DEFAULT_FOLDER;

  @Override
  public Integer call() {
    FolderCheck check;
    try {
      check = FolderCheck.run(data);
    } catch (FolderInUseException e) {
      throw new SheafException(ErrorCode.CONFLICT, e.getMessage() + "; stop it first", e);
    }
    check.problems().forEach(Terminals.OUT::println);
    Terminals.OUT.printf(
        "Checked %s, %s, %s and %s: %s%n",
        Terminals.count(check.tables(), "table"),
        Terminals.count(check.segments(), "segment"),
        Terminals.count(check.rows(), "row"),
        Terminals.count(check.bytes(), "byte"),
        check.problems().isEmpty()
            ? "all sound"
            : Terminals.count(check.problems().size(), "problem"));
    return check.problems().isEmpty() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }
}
