package dev.sheaf.perf.cli;

import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/// The benchmarks' command line. Reports go to standard output, and progress to standard error.
@Command(
    name = "perf",
    description = "Benchmarks. Run them on an otherwise idle machine.",
    scope = ScopeType.INHERIT,
    showDefaultValues = true,
    sortOptions = false,
    subcommands = {
      EventsCommand.class,
      WeblogCommand.class,
      TpchCommand.class,
      FunctionsCommand.class,
      LoadCommand.class,
      ServeCommand.class,
      ClientsCommand.class,
      ScaleCommand.class,
      ClusterCommand.class,
      ViewsCommand.class,
      LakeCommand.class,
      KernelsCommand.class
    })
public final class Perf {
  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Perf() {}

  public static void main(String[] arguments) {
    Logger.getLogger("").setLevel(Level.WARNING);
    System.exit(new CommandLine(new Perf()).execute(arguments));
  }
}
