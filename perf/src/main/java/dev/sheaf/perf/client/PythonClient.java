package dev.sheaf.perf.client;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.arrow.util.AutoCloseables;

/// A client in a Python process, which is sent a line for each step and answers with a count.
final class PythonClient implements StockClient {
  private final Process process;
  private final BufferedWriter steps;
  private final BufferedReader counts;

  PythonClient(String name, URI url, String password) throws IOException {
    Path root = Path.of(System.getProperty("sheaf.root"));
    ProcessBuilder command =
        new ProcessBuilder(
                root.resolve(".venv/bin/python").toString(),
                root.resolve("perf/src/main/python/client_worker.py").toString(),
                name,
                url.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("SHEAF_PASSWORD", password);
    command.environment().put("PYTHONPATH", root.resolve("client-examples/python").toString());
    this.process = command.start();
    this.steps = process.outputWriter(StandardCharsets.UTF_8);
    this.counts = process.inputReader(StandardCharsets.UTF_8);
  }

  @Override
  public long read(String table) throws IOException {
    return ask("read " + table);
  }

  @Override
  public void hold(String table, long rows) throws IOException {
    var _ = ask("hold " + table);
  }

  @Override
  public void write(String table) throws IOException {
    var _ = ask("write " + table);
  }

  @Override
  public void close() {
    AutoCloseables.closeNoChecked(steps);
    var _ = process.onExit().join();
  }

  private long ask(String step) throws IOException {
    steps.append(step).append('\n').flush();
    String count = counts.readLine();
    if (count == null) {
      throw new IOException("The client failed to " + step);
    }
    return Long.parseLong(count);
  }
}
