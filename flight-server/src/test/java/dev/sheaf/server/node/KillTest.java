package dev.sheaf.server.node;

import static dev.sheaf.server.Folders.find;
import static dev.sheaf.server.node.Sql.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.sheaf.server.Jvms;
import dev.sheaf.server.log.LogOptions;
import dev.sheaf.server.write.WriteOptions;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Kills a process that is writing, flushing and taking snapshots, again and again on one folder.
class KillTest {
  private static final int ROUNDS = Integer.getInteger("sheaf.killRounds", 3);
  private static final String ACKNOWLEDGED = "acknowledged ";

  @TempDir Path folder;

  @Test
  void noAcknowledgedRowIsLostAndNoStatementIsPartial() throws Exception {
    try (Node node = Node.start(Sql.config(folder))) {
      new Sql(node)
          .update(
              """
              CREATE TABLE t (statement BIGINT, size INT, part INT, n BIGINT)
              PARTITION BY (part) DISTRIBUTED BY HASH(n) BUCKETS 3 ORDER BY (n)
              """);
    }
    Random random = new Random(1);
    Set<String> acknowledged = new HashSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      acknowledged.addAll(writeUntilKilled(round, random.nextInt(20, 150)));
      assertThat(FolderCheck.run(folder).problems()).isEmpty();
    }
    try (Node node = Node.start(Sql.config(folder))) {
      Sql sql = new Sql(node);
      assertThat(sql.rows("SELECT DISTINCT statement FROM t")).containsAll(acknowledged);
      assertThat(
              sql.rows("SELECT statement FROM t GROUP BY statement, size HAVING count(*) <> size"))
          .isEmpty();
    }
    assertThat(find(folder, "*.seg")).isNotEmpty().hasSize(FolderCheck.run(folder).segments());
  }

  private List<String> writeUntilKilled(int round, int statements) throws Exception {
    ProcessBuilder command = Jvms.running(Writer.class, folder.toString(), String.valueOf(round));
    command.command().add(1, "-XX:TieredStopAtLevel=1");
    Process child = command.start();
    List<String> acknowledged = new ArrayList<>();
    StringBuilder otherOutput = new StringBuilder();
    try (BufferedReader output = child.inputReader()) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (!line.startsWith(ACKNOWLEDGED)) {
          otherOutput.append(line).append('\n');
        } else if (acknowledged.add(line.substring(ACKNOWLEDGED.length()))
            && acknowledged.size() == statements) {
          assertThatThrownBy(() -> FolderCheck.run(folder))
              .isInstanceOf(FolderInUseException.class);
          // Unlike the process's own method, this leaves its output to be read to the end.
          child.toHandle().destroyForcibly();
        }
      }
      assertThat(child.waitFor()).as("the exit status; output: %s", otherOutput).isEqualTo(128 + 9);
    } finally {
      child.destroyForcibly().waitFor();
    }
    return acknowledged;
  }

  /// The process that gets killed. One of its threads makes large writes, and the others small.
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      Node node =
          Node.start(
              Sql.config(Path.of(arguments[0]))
                  .withWrites(new WriteOptions(4096, 1 << 20, Duration.ofMillis(100), true))
                  .withLog(new LogOptions(64 << 10, 1024)));
      AtomicLong statements = new AtomicLong(Long.parseLong(arguments[1]) * 1_000_000);
      for (int size : List.of(1, 7, 20, 5000)) {
        Thread.ofPlatform()
            .uncaughtExceptionHandler(Writer::giveUp)
            .start(
                () -> {
                  Sql sql = new Sql(node);
                  for (int left = 10_000; left > 0; left--) {
                    long statement = statements.incrementAndGet();
                    sql.update(
                        "INSERT INTO t SELECT %d, %d, %d + n %% 2, n FROM %s"
                            .formatted(statement, size, statement / 50, series(size)));
                    System.out.println(ACKNOWLEDGED + statement);
                  }
                });
      }
    }

    private static void giveUp(Thread thread, Throwable failure) {
      System.out.println(thread + " " + Throwables.getStackTraceAsString(failure));
      Runtime.getRuntime().halt(1);
    }
  }
}
