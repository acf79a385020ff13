package dev.sheaf.server.node;

import static dev.sheaf.server.Folders.await;
import static dev.sheaf.server.Folders.copy;
import static dev.sheaf.server.Folders.find;
import static dev.sheaf.server.node.Sql.config;
import static dev.sheaf.server.node.Sql.numbers;
import static dev.sheaf.server.node.Sql.series;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.sheaf.server.statement.IngestMode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
  private static final String SUMMARY =
      "SELECT day, count(*), sum(n), max(note) FROM shop.sales GROUP BY day ORDER BY day";

  @TempDir Path temporary;

  @Test
  void aRestartFromTheLogOrFromASnapshotHasEverything() throws IOException {
    Path stopped = temporary.resolve("stopped");
    Path crashed = temporary.resolve("crashed");
    UUID id;
    List<String> summary;
    try (Node node = Node.start(config(stopped))) {
      id = node.id();
      summary = fill(new Sql(node)).rows(SUMMARY);
      copy(stopped, crashed);
    }
    assertThat(summary).hasSize(3);
    assertThat(find(stopped, "snapshot.*")).hasSize(1);
    assertThat(find(crashed, "snapshot.*")).isEmpty();

    for (Path folder : List.of(stopped, crashed)) {
      assertThat(FolderCheck.run(folder).rows()).isEqualTo(300_003);
      try (Node node = Node.start(config(folder))) {
        Sql sql = new Sql(node);
        assertThat(node.id()).isEqualTo(id);
        assertThat(sql.session().databases()).containsExactly("information_schema", "main", "shop");
        assertThat(sql.rows(SUMMARY)).isEqualTo(summary);
        sql.update("ALTER TABLE shop.sales COMPACT");
        assertThat(sql.rows(SUMMARY)).isEqualTo(summary);
      }
    }
  }

  @Test
  void aLoadThatACrashLeftOpenIsAbortedAndItsFilesGo() throws IOException {
    Path running = temporary.resolve("running");
    Path crashed = temporary.resolve("crashed");
    try (Node node = Node.start(config(running).withMemory(32 << 20))) {
      Runnable crash =
          () -> {
            await(() -> !find(running, "*.seg").isEmpty());
            try {
              copy(running, crashed);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      new Sql(node).ingest("t", IngestMode.CREATE, numbers(3_000_000, crash));
    }
    assertThat(find(crashed, "*.seg")).isNotEmpty();
    assertThat(FolderCheck.run(crashed)).isEqualTo(new FolderCheck(0, 0, 0, 0, List.of()));
    try (Node node = Node.start(config(crashed))) {
      assertThat(node.openSession().tables("main")).isEmpty();
      await(() -> find(crashed, "*.seg").isEmpty());
    }
  }

  @Test
  void theCheckNamesEachBadFileAndChangesNothing() throws IOException {
    Path folder = filledFolder();
    assertThat(FolderCheck.run(folder).problems()).isEmpty();
    List<Path> segments = find(folder, "*.seg");
    flipAByte(segments.getFirst());
    Files.delete(segments.getLast());

    Map<Path, ByteBuffer> before = contents(folder);
    assertThat(FolderCheck.run(folder).problems())
        .hasSize(2)
        .anyMatch(problem -> problem.contains(segments.getFirst().getFileName().toString()))
        .anyMatch(problem -> problem.contains(segments.getLast().getFileName().toString()));
    assertThat(contents(folder)).isEqualTo(before);
  }

  @Test
  void aFolderThatLostPartOfItselfDoesNotStartAndKeepsItsSegments() throws IOException {
    Path original = filledFolder();
    Map<String, Damage> damages =
        Map.of(
            "node is damaged", folder -> flipAByte(folder.resolve("node")),
            "node is missing", folder -> Files.delete(folder.resolve("node")),
            "log is missing", folder -> MoreFiles.deleteRecursively(folder.resolve("log")),
            "fails its checksum", folder -> flipAByte(find(folder, "snapshot.*").getFirst()),
            "newer than the log", folder -> Files.createFile(folder.resolve("segments/99-0.seg")));
    for (Map.Entry<String, Damage> damage : damages.entrySet()) {
      Path folder = copy(original, temporary.resolve(damage.getKey().replace(' ', '-')));
      damage.getValue().applyTo(folder);
      List<Path> segments = find(folder, "*.seg");
      assertThat(FolderCheck.run(folder).problems())
          .singleElement()
          .asString()
          .contains(damage.getKey());
      assertThatThrownBy(() -> Node.start(config(folder))).hasMessageContaining(damage.getKey());
      assertThat(find(folder, "*.seg")).isEqualTo(segments);
    }
  }

  @Test
  void oneNodeAtATimeHoldsAFolder() {
    try (Node _ = Node.start(config(temporary))) {
      assertThatThrownBy(() -> Node.start(config(temporary.resolve("segments/.."))))
          .isInstanceOf(FolderInUseException.class);
      assertThatThrownBy(() -> FolderCheck.run(temporary)).isInstanceOf(FolderInUseException.class);
    }
    assertThat(FolderCheck.run(temporary).problems()).isEmpty();
    assertThatThrownBy(() -> FolderCheck.run(temporary.resolve("absent")))
        .hasMessageContaining("is not a Sheaf data folder");
  }

  private interface Damage {
    void applyTo(Path folder) throws IOException;
  }

  private Path filledFolder() {
    Path folder = temporary.resolve("filled");
    try (Node node = Node.start(config(folder))) {
      fill(new Sql(node));
    }
    return folder;
  }

  /// Leaves loaded segments, flushed segments and buffers.
  private static Sql fill(Sql sql) {
    sql.update(
        """
        CREATE DATABASE shop;
        CREATE TABLE shop.sales (day DATE, n BIGINT, note VARCHAR)
          PARTITION BY date_trunc('day', day) DISTRIBUTED BY HASH(n) BUCKETS 2 ORDER BY (n);
        INSERT INTO shop.sales VALUES ('2026-01-01', 1, 'flushed');
        ALTER TABLE shop.sales COMPACT;
        INSERT INTO shop.sales SELECT '2026-01-02', n, 'loaded' FROM %s;
        INSERT INTO shop.sales VALUES ('2026-01-02', 2, NULL), ('2026-01-03', 3, 'still in a buffer');
        """
            .formatted(series(300_000)));
    return sql;
  }

  private static void flipAByte(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
  }

  private static Map<Path, ByteBuffer> contents(Path folder) throws IOException {
    Map<Path, ByteBuffer> contents = new HashMap<>();
    for (Path path : find(folder, "*")) {
      contents.put(
          path, ByteBuffer.wrap(Files.isDirectory(path) ? new byte[0] : Files.readAllBytes(path)));
    }
    return contents;
  }
}
