package dev.sheaf.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.Folders;
import dev.sheaf.server.Jvms;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Spill files have no names, so they are looked for among the open files of a real server.
@Timeout(180)
class SpillCleanupTest {
  private static final int ROWS = 100_000;

  @TempDir Path data;

  private Process server;

  @BeforeEach
  void start() throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "open files cannot be listed here");
    server = startServer();
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (server != null) {
      server.destroyForcibly().waitFor();
    }
  }

  @Test
  void spillFilesAreGoneHoweverAStatementEnds() throws Exception {
    try (Connection client = connect()) {
      client.execute("SET query_mem_limit = 1", _ -> {});
      assertThat(spill(client, "r", () -> {})).isEqualTo(ROWS);
      awaitNoFiles();

      assertThatThrownBy(() -> spill(client, "CAST(r * 22000 AS INT)", () -> {}))
          .hasMessageContaining("INT");
      awaitNoFiles();

      Runnable abandon =
          () -> {
            throw new SheafException(ErrorCode.CANCELLED, "Enough");
          };
      assertThatThrownBy(() -> spill(client, "r", abandon)).hasMessage("Enough");
      awaitNoFiles();

      assertThatThrownBy(() -> spill(client, "r", server::destroyForcibly))
          .hasFieldOrPropertyWithValue("code", ErrorCode.UNAVAILABLE);
    }
    server.waitFor();
    assertThat(data.resolve("spill")).isEmptyDirectory();

    // As a crash would leave it in the instant before a file loses its name.
    Files.writeString(data.resolve("spill/left.spill"), "");
    server = startServer();
    assertThat(data.resolve("spill")).isEmptyDirectory();
  }

  /// Runs the sort, and `midway` once its first row has come and its file has been seen.
  private long spill(Connection client, String column, Runnable midway) {
    // Its rows are wide, so that it is still running while a client holds the first of them.
    String sort =
        """
        SELECT %s, repeat('x', 400) FROM (
          SELECT row_number() OVER (ORDER BY hash(n)) AS r FROM generate_series(1, %d) AS t(n)) AS sorted
        """
            .formatted(column, ROWS);
    AtomicBoolean first = new AtomicBoolean(true);
    return client
        .execute(
            sort,
            _ -> {
              if (first.getAndSet(false)) {
                assertThat(openSpillFiles()).isEqualTo(1);
                midway.run();
              }
            })
        .rows();
  }

  private void awaitNoFiles() {
    Folders.await(() -> openSpillFiles() == 0);
    assertThat(data.resolve("spill")).isEmptyDirectory();
  }

  private long openSpillFiles() {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + server.pid() + "/fd"))) {
      String folder = data.toRealPath().resolve("spill").toString();
      return descriptors.filter(descriptor -> target(descriptor).startsWith(folder)).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Empty if the descriptor has been closed meanwhile.
  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException _) {
      return "";
    }
  }

  private Connection connect() {
    AccessFolder access = new AccessFolder(data);
    return Connection.open(
        Address.published(access).orElseThrow(),
        RootPassword.USER,
        RootPassword.generated(access).orElseThrow(),
        () -> {});
  }

  private Process startServer() throws IOException {
    ProcessBuilder command =
        Jvms.running(
            Sheaf.class,
            "server",
            "--data",
            data.toString(),
            "--port=0",
            "--memory=128m",
            "--no-warm-up");
    command.environment().remove(NodeOptions.PASSWORD_VARIABLE);
    Process process = command.start();
    BufferedReader output = process.inputReader();
    assertThat(output.lines().anyMatch(line -> line.endsWith("is ready"))).isTrue();
    return process;
  }
}
