package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.perf.engine.FlightConnection;
import dev.sheaf.perf.engine.RowFile;
import dev.sheaf.perf.engine.SheafEngine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Runs the programs that users would type.
final class Commands {
  private Commands() {}

  /// Has the command line load or export a table's file.
  static void sheaf(SheafEngine sheaf, FlightConnection server, String verb, RowFile file)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(sheaf.launcher());
    command.addAll(
        List.of(
            verb,
            "--url",
            server.url().toString(),
            "--table",
            file.table().name(),
            file.path().toString()));
    var _ = run(command, Map.of("SHEAF_PASSWORD", server.password()));
  }

  /// Returns what it printed, unless it fails.
  static String run(List<String> command, Map<String, String> environment)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    checkState(process.waitFor() == 0, printed);
    return printed;
  }
}
