package dev.sheaf.perf.engine;

import dev.sheaf.perf.suite.Dialect;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// A server in another process, with default settings, seen through Arrow's Flight SQL client.
///
/// @param launcher the command that `server` and its options are added to
/// @param jvmOptions further flags for the server's JVM, such as a profiler's
/// @param serverOptions further options for `server`
public record SheafEngine(
    List<String> launcher, List<String> jvmOptions, List<String> serverOptions) implements Engine {
  public SheafEngine(List<String> launcher, List<String> jvmOptions) {
    this(launcher, jvmOptions, List.of());
  }

  /// The server that may read the files in this folder.
  public SheafEngine reading(Path files) {
    List<String> options = new ArrayList<>(serverOptions);
    options.addAll(List.of("--files", files.toString()));
    return new SheafEngine(launcher, jvmOptions, options);
  }

  @Override
  public String name() {
    return "Sheaf";
  }

  @Override
  public Dialect dialect() {
    return Dialect.SHEAF;
  }

  @Override
  public boolean offersZstd() {
    return true;
  }

  @Override
  public FlightConnection start(Path folder, Limits limits) throws IOException {
    ProcessBuilder command = new ProcessBuilder(new ArrayList<>(launcher));
    command.command().addAll(List.of("server", "--data", folder.toString(), "--port", "0"));
    command.command().addAll(List.of("--memory", limits.memoryMebibytes() + "m"));
    command.command().addAll(serverOptions);
    command.environment().remove("SHEAF_PASSWORD");
    command
        .environment()
        .merge(
            "JDK_JAVA_OPTIONS",
            "-XX:ActiveProcessorCount=" + limits.threads() + " " + String.join(" ", jvmOptions),
            (inherited, added) -> inherited + " " + added);
    return FlightConnection.owning(
        new ServerProcess(command),
        () -> RootPassword.generated(new AccessFolder(folder)).orElseThrow());
  }
}
