package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.server.Folders;
import dev.sheaf.server.Jvms;
import dev.sheaf.server.faults.Disk;
import dev.sheaf.server.faults.FaultyProvider;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.ingest.LoadJob;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.LoadRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LoadJobsTest extends NodeFixture {
  @Test
  void aFullDiskLeavesTheTableAsItWasAndTheLabelFree() throws Exception {
    start();
    sql.update("CREATE TABLE t (n BIGINT)");
    node.close();
    ProcessBuilder command = Jvms.running(OnAFullDisk.class, folder.toString());
    command.command().add(1, FaultyProvider.JVM_FLAG);
    Process child = command.start();
    List<String> lines = child.inputReader().lines().toList();
    assertThat(child.waitFor()).as("%s", lines).isZero();
    assertThat(lines)
        .contains(
            "upload: IO_ERROR, 0 rows",
            "segments: IO_ERROR, 0 rows",
            "export: IO_ERROR, []",
            "full: IO_ERROR, 300000 rows, tables [t]",
            "freed: 1 row");
    start();
    assertThat(sql.number("SELECT count(*) FROM t")).isEqualTo(OnAFullDisk.ROWS);
  }

  @Test
  void whatIsNeverCommittedExpires() {
    start();
    sql.update("CREATE TABLE t (n BIGINT)");
    node.loads().endAfter(send(node, "open", "n\n1\n"), Duration.ofMinutes(10));
    send(node, "prepared", "n\n2\n").prepare(node.openSession(), new Cancellation());
    clock.advance(Duration.ofHours(1));
    assertThat(node.loads().find(Rights.OF_ROOT, "main", "open")).isEmpty();
    assertThat(node.loads().find(Rights.OF_ROOT, "main", "prepared")).isPresent();
    assertThat(sql.rows("SELECT Label, State FROM information_schema.loads"))
        .containsExactly("open|CANCELLED", "prepared|PREPARED");
    // Past the life of a prepared load, and of the first one's place in the history.
    clock.advance(Duration.ofDays(4));
    assertThat(node.loads().find(Rights.OF_ROOT, "main", "prepared")).isEmpty();
    assertThat(Folders.find(folder.resolve("loads"), "0")).isEmpty();
    assertThat(sql.rows("SELECT Label, State FROM information_schema.loads"))
        .containsExactly("prepared|CANCELLED");
  }

  @Test
  void aPreparedLoadIsNeitherCommittedTwiceNorLoadedDamaged() throws IOException {
    start();
    sql.update("CREATE TABLE t (n BIGINT)");
    send(node, "once", "n\n1\n").prepare(node.openSession(), new Cancellation());
    Path body = Folders.find(folder.resolve("loads"), "0").getFirst();
    Path manifest = body.resolveSibling("prepared");
    byte[] kept = Files.readAllBytes(manifest);
    // A disk that changes a byte changes no time.
    FileTime written = Files.getLastModifiedTime(body);
    Files.setLastModifiedTime(Files.writeString(body, "n\n7\n"), written);
    assertThatThrownBy(() -> commit("once")).hasMessageContaining("damaged");
    Files.setLastModifiedTime(Files.writeString(body, "n\n1\n"), written);
    commit("once");
    // As if the node had crashed before it removed them.
    Files.createDirectories(body.getParent());
    Files.writeString(body, "n\n1\n");
    Files.write(manifest, kept);
    start();
    assertThat(
            node.loads()
                .find(Rights.OF_ROOT, "main", "once")
                .orElseThrow()
                .abort(node.openSession(), "aborted"))
        .isFalse();
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("1");
  }

  private void commit(String label) {
    var _ =
        node.loads()
            .find(Rights.OF_ROOT, "main", label)
            .orElseThrow()
            .commit(node.openSession(), new Cancellation());
  }

  private static LoadJob send(Node node, String label, String text) {
    LoadRequest request =
        new LoadRequest(
            "main", "t", label, false, null, "", "", List.of(), List.of(), false, Map.of());
    LoadJob job = node.loads().begin(node.openSession(), request, LoadRecord.Kind.STREAM);
    job.receive("body", receiver -> receiver.accept(StandardCharsets.UTF_8.encode(text)));
    return job;
  }

  /// Tries one label with no room for the upload, with none for its segments, and with enough.
  static final class OnAFullDisk {
    static final int ROWS = 300_000;

    private OnAFullDisk() {}

    static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      Path files = Files.createDirectories(folder.resolve("files"));
      Disk disk = Disk.watching(folder, Files.createDirectories(folder.resolve("bin")));
      String text =
          new SplittableRandom(1)
              .longs(ROWS)
              .mapToObj(Long::toString)
              .collect(Collectors.joining("\n", "n\n", "\n"));
      try (Node node = Node.start(Sql.config(folder).withFilesFolder(files))) {
        Sql sql = new Sql(node);
        Runnable load =
            () -> {
              var _ = send(node, "again", text).commit(node.openSession(), new Cancellation());
            };
        for (String stage : List.of("upload", "segments")) {
          disk.leaveFree(stage.equals("upload") ? 100_000 : text.length() + 100_000);
          System.out.printf(
              "%s: %s, %d rows%n", stage, codeOf(load), sql.number("SELECT count(*) FROM t"));
        }
        disk.leaveFree(1L << 40);
        load.run();
        sql.update("CREATE TABLE spare (n INT)");
        disk.leaveFree(100_000);
        System.out.printf(
            "export: %s, %s%n",
            codeOf(() -> sql.update("INSERT INTO FILES('t.parquet') SELECT * FROM t")),
            Folders.find(files, "*.*"));

        // Less than the log keeps in reserve.
        disk.reportFree(1000);
        ErrorCode refusal = codeOf(() -> sql.update("INSERT INTO spare VALUES (1)"));
        sql.update("DROP TABLE spare FORCE");
        System.out.printf(
            "full: %s, %d rows, tables %s%n",
            refusal, sql.number("SELECT count(DISTINCT n) FROM t"), sql.rows("SHOW TABLES"));
        disk.leaveFree(1L << 40);
        disk.reportFree(1L << 40);
        System.out.printf("freed: %d row%n", sql.update("CREATE TABLE later AS SELECT 1 AS n"));
      }
    }

    private static ErrorCode codeOf(Runnable failing) {
      return catchThrowableOfType(SheafException.class, failing::run).code();
    }
  }
}
