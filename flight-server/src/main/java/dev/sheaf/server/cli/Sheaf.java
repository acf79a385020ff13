package dev.sheaf.server.cli;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.node.Node;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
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
  /// It is here for the help and the parser, and has been acted on before any command runs.
  @Option(
      names = ConfigFile.OPTION,
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      order = Integer.MAX_VALUE,
      description =
          "A file of further options, as lines such as memory = 8g (default: $"
              + ConfigFile.VARIABLE
              + ").")
  @Nullable Path config;

  private Sheaf() {}

  public static void main(String[] arguments) throws IOException {
    Logs.showWarnings();
    int code;
    try {
      code = parser().execute(ConfigFile.addTo(arguments, Sheaf::parser));
    } catch (SheafException e) {
      Terminals.ERR.println(Terminals.describe(e));
      code = CommandLine.ExitCode.USAGE;
    }
    Terminals.OUT.flush();
    System.exit(code);
  }

  static CommandLine parser() {
    return new CommandLine(new Sheaf())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(
            (failure, command, _) -> {
              command.getErr().println(Terminals.describe(failure));
              return CommandLine.ExitCode.SOFTWARE;
            })
        .setOut(Terminals.OUT)
        .setErr(Terminals.ERR);
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Sheaf " + Node.VERSION};
    }
  }
}
