package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.server.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest extends NodeFixture {
  @TempDir Path files;
  @TempDir Path otherFolder;

  @BeforeEach
  void startWithFiles() {
    start(config -> config.withFilesFolder(files));
  }

  /// One writer goes round its tables in order, so their contents tell which moment a backup is of.
  @Test
  void aBackupUnderLoadRestoresOnAnEmptyNodeToOneCommittedState() {
    sql.update(
        """
        CREATE DATABASE d; USE d;
        CREATE TABLE log (round INT NOT NULL, n BIGINT) PARTITION BY (round) DISTRIBUTED BY HASH (n) BUCKETS 2;
        CREATE TABLE latest (k BIGINT NOT NULL, round INT) PRIMARY KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 3;
        CREATE TABLE sums (k BIGINT, rounds INT SUM) AGGREGATE KEY (k);
        CREATE VIEW last AS SELECT max(round) AS round FROM log
        """);
    AtomicInteger rounds = new AtomicInteger();
    AtomicBoolean isDone = new AtomicBoolean();
    CompletableFuture<Void> writer =
        inBackground(
            () -> {
              for (int round = 1; !isDone.get(); rounds.set(round++)) {
                sql.update(
                    "INSERT INTO log SELECT %d, n FROM %s"
                        .formatted(round, Sql.series(round % 3 == 0 ? 150_000 : 10)));
                sql.update(
                    "INSERT INTO latest SELECT n, %d FROM %s".formatted(round, Sql.series(500)));
                sql.update("INSERT INTO sums SELECT n, 1 FROM " + Sql.series(500));
                sql.update(
                    round % 4 == 0 ? "ALTER TABLE latest COMPACT; ALTER TABLE sums COMPACT" : "");
              }
            });
    List<int[]> bounds = new ArrayList<>();
    for (int backup = 1; backup <= 6; backup++) {
      while (rounds.get() < 3 * backup) {
        assertThat(writer).isNotDone();
      }
      int before = rounds.get();
      new Sql(node).update("BACKUP DATABASE d TO 'kept'");
      bounds.add(new int[] {before, rounds.get() + 1});
    }
    isDone.set(true);
    writer.join();

    try (Node empty = Node.start(Sql.config(otherFolder).withFilesFolder(files))) {
      Sql there = new Sql(empty);
      for (int backup = 1; backup <= bounds.size(); backup++) {
        there.update(
            "RESTORE DATABASE d AS d%d FROM 'kept' BACKUP %<d; USE d%<d".formatted(backup));
        long logged = there.number("SELECT * FROM last");
        long replaced = there.number("SELECT max(round) FROM latest");
        long added = there.number("SELECT max(rounds) FROM sums");
        assertThat(
                List.of(
                    (long) bounds.get(backup - 1)[0],
                    added,
                    replaced,
                    logged,
                    Math.min(added + 1, bounds.get(backup - 1)[1])))
            .isSorted();
        assertThat(there.number("SELECT count(*) FROM log"))
            .isEqualTo(logged / 3 * 150_000 + (logged - logged / 3) * 10);
        assertThat(there.rows("SELECT count(*), min(round) FROM latest"))
            .containsExactly("500|" + replaced);
        assertThat(there.rows("SELECT count(*), min(rounds) FROM sums"))
            .containsExactly("500|" + added);
      }
    }
    assertThat(FolderCheck.run(otherFolder).problems()).isEmpty();
  }

  @Test
  void aRestoredTableGoesOnAsTheOriginalWould() {
    sql.update(
        """
        CREATE TABLE t (k INT NOT NULL, id BIGINT AUTO_INCREMENT, v INT, UNIQUE INDEX by_v (v)) PRIMARY KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 2;
        INSERT INTO t (k, v) SELECT n, n FROM %s;
        ALTER TABLE t COMPACT; DELETE FROM t WHERE k %% 3 = 0;
        ALTER TABLE t ADD COLUMN note STRING DEFAULT 'old';
        INSERT INTO t (k, v, note) VALUES (1, -1, 'new'), (2, -2, 'gone'); DELETE FROM t WHERE k = 2;
        BACKUP TABLE t TO 'kept'
        """
            .formatted(Sql.series(1000)));
    assertThat(sql.update("RESTORE TABLE t AS u FROM 'kept'")).isEqualTo(666);
    start();
    assertThat(sql.rows("SELECT * FROM u ORDER BY k"))
        .isEqualTo(sql.rows("SELECT * FROM t ORDER BY k"));
    assertThat(sql.rows("SHOW CREATE TABLE u").getFirst().replace("`u`", "`t`"))
        .endsWith(sql.rows("SHOW CREATE TABLE t").getFirst().substring(1));
    sql.update("DROP TABLE t FORCE; INSERT INTO u (k, v) VALUES (4, -4), (5000, 5000)");
    assertThatThrownBy(() -> sql.update("INSERT INTO u (k, v) VALUES (6000, 7)"))
        .hasMessageContaining("by_v");
    assertThat(sql.rows("SELECT count(*), count(DISTINCT id), min(v) FROM u"))
        .containsExactly("667|667|-4");
    start();
  }

  @Test
  void aRestoredRollupFollowsTheRestoredTable() {
    sql.update(
        """
      CREATE TABLE t (k INT, j INT, n INT SUM); INSERT INTO t VALUES (1, 1, 1), (1, 2, 2);
      ALTER TABLE t ADD ROLLUP r (k, n);
      BACKUP DATABASE main TO 'kept'; RESTORE DATABASE main AS copy FROM 'kept';
      REFRESH MATERIALIZED VIEW copy.r; INSERT INTO copy.t VALUES (1, 3, 4)
      """);
    assertThat(sql.rows("SELECT * FROM copy.r")).containsExactly("1|7");
    assertThat(sql.rows("EXPLAIN SELECT sum(n) FROM copy.t"))
        .contains("MATERIALIZED VIEW copy.r is used");
  }

  @Test
  void aLaterBackupCopiesOnlyWhatIsNewOrDamaged() throws IOException {
    sql.update(
        "CREATE TABLE a AS SELECT * FROM %s; BACKUP DATABASE main TO 'kept'"
            .formatted(Sql.series(300_000)));
    Map<Path, Object> first = copies();
    sql.update("CREATE TABLE b AS SELECT * FROM a; BACKUP DATABASE main TO 'kept'");
    assertThat(copies()).containsAllEntriesOf(first).hasSize(files());

    Path damaged = first.keySet().iterator().next();
    byte[] bytes = Files.readAllBytes(damaged);
    bytes[bytes.length / 3] ^= 1;
    Files.write(damaged, bytes);
    assertThatThrownBy(() -> sql.update("RESTORE DATABASE main AS copy FROM 'kept'"))
        .hasMessageContaining(damaged.getFileName() + " is damaged");
    assertThat(sql.rows("SHOW TABLES FROM copy")).isEmpty();

    sql.update("BACKUP TABLE a TO 'kept'");
    assertThat(sql.update("RESTORE DATABASE main AS copy FROM 'kept'")).isEqualTo(600_000);
    assertThat(sql.rows("SHOW BACKUPS FROM 'kept'"))
        .extracting(row -> row.replaceAll("^(\\d)\\|\\d+|\\|\\d+$", "$1"))
        .containsExactly("1|main|NULL|300000", "2|main|NULL|600000", "3|main|a|300000");
    start();
  }

  @Test
  void whatCannotBeDoneSaysWhyAndChangesNothing() throws IOException {
    sql.update(
        "CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS SELECT 2 AS n; BACKUP DATABASE main TO 'kept'; DROP TABLE a");
    Files.createSymbolicLink(files.resolve("link"), otherFolder);
    Map.of(
            "RESTORE DATABASE main FROM 'kept'", "Table main.b already exists",
            "RESTORE TABLE c FROM 'kept'", "has no such backup",
            "RESTORE TABLE a FROM 'kept' BACKUP 2", "has no such backup",
            "RESTORE TABLE a FROM 'elsewhere'", "There is no file elsewhere",
            "BACKUP TABLE b TO '../kept'", "leads outside",
            "BACKUP TABLE b TO 'link'", "leads outside")
        .forEach(
            (statement, cause) ->
                assertThatThrownBy(() -> sql.update(statement)).hasMessageContaining(cause));
    Files.write(files.resolve("kept/1.backup"), new byte[] {0}, StandardOpenOption.APPEND);
    assertThatThrownBy(() -> sql.update("RESTORE TABLE a FROM 'kept'"))
        .hasMessage("Backup 1 in kept fails its checksum");
    assertThat(sql.rows("SHOW TABLES")).containsExactly("b");
    assertThat(otherFolder).isEmptyDirectory();
  }

  /// Each file, with what tells it from one that has taken its place.
  private Map<Path, Object> copies() throws IOException {
    Map<Path, Object> keys = new HashMap<>();
    for (Path file : Folders.find(files, "*.seg")) {
      keys.put(file, Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    }
    return keys;
  }
}
