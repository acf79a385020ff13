package dev.sheaf.perf.engine;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A `sheaf server` in a child process, on a free port of the loopback interface.
public final class ServerProcess implements AutoCloseable {
  private static final Pattern URL = Pattern.compile("(grpc|http)://\\S+");
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Process process;
  private final Thread stopAtExit;
  private final CompletableFuture<URI> url = new CompletableFuture<>();
  private final CompletableFuture<URI> httpUrl = new CompletableFuture<>();

  ServerProcess(ProcessBuilder command) throws IOException {
    this.process = command.redirectErrorStream(true).start();
    this.stopAtExit = new Thread(process.toHandle()::destroy);
    Runtime.getRuntime().addShutdownHook(stopAtExit);
    Thread.ofPlatform().daemon().name("server-output").start(this::readOutput);
  }

  /// Runs a class of this process's class path, with the flags of Sheaf's own JVM.
  public static List<String> javaCommand(Class<?> main) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "@" + Path.of(System.getProperty("sheaf.root"), "bin", "jvm.options"),
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }

  /// Waits until the server is ready.
  URI url() {
    return url.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  URI httpUrl() {
    return httpUrl.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  /// Asks first, so that a profiler has the time to write its file.
  @Override
  public void close() {
    process.toHandle().destroy();
    try {
      Uninterruptibles.getUninterruptibly(process.onExit(), PATIENCE);
    } catch (ExecutionException | TimeoutException e) {
      process.destroyForcibly();
      throw new IllegalStateException("The server had to be killed", e);
    } finally {
      Runtime.getRuntime().removeShutdownHook(stopAtExit);
    }
  }

  /// What the server prints is of interest only if it fails.
  private void readOutput() {
    StringBuilder output = new StringBuilder();
    try (BufferedReader reader = process.inputReader(StandardCharsets.UTF_8)) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        output.append(line).append('\n');
        Matcher found = URL.matcher(line);
        if (found.find()) {
          (found.group(1).equals("grpc") ? url : httpUrl).complete(URI.create(found.group()));
        }
      }
    } catch (IOException e) {
      output.append(e);
    }
    boolean started =
        !url.completeExceptionally(new IOException("The server did not start:\n" + output));
    if (started && process.onExit().join().exitValue() != 0) {
      System.err.print("The server failed:\n" + output);
    }
  }
}
