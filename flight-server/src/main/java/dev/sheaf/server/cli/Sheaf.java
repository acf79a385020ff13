package dev.sheaf.server.cli;

import dev.sheaf.server.node.Node;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/// The command line. A failure is one line on standard error and the exit code 1; wrong usage is 2.
@Command(
    name = "sheaf",
    description = "A real-time analytical database that speaks Arrow Flight SQL.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    versionProvider = Sheaf.Version.class,
    subcommands = {
      DemoCommand.class,
      ServerCommand.class,
      SqlCommand.class,
      LoadCommand.class,
      ExportCommand.class,
      CheckCommand.class,
      ResetPasswordCommand.class
    })
public final class Sheaf {
  private Sheaf() {}

  public static void main(String[] arguments) throws IOException {
    Logs.showWarnings();
    int code =
        new CommandLine(new Sheaf())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(
                (failure, command, _) -> {
                  command.getErr().println(Terminals.describe(failure));
                  return CommandLine.ExitCode.SOFTWARE;
                })
            .setOut(Terminals.OUT)
            .setErr(Terminals.ERR)
            .execute(arguments);
    Terminals.OUT.flush();
    System.exit(code);
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Sheaf " + Node.VERSION};
    }
  }
}
