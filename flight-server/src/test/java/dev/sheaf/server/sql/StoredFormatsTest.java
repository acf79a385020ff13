package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.node.FolderCheck;
import dev.sheaf.server.node.Node;
import dev.sheaf.store.encoding.Encoding;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A data folder of each format version, which every later release must open whole. One that is
/// missing is written, by `-Dsheaf.rewrite=true`, from the SQL beside it.
class StoredFormatsTest {
  private static final Path FIRST = SqlFiles.ROOT.resolve("flight-server/src/test/formats/1");
  private static final String ARCHIVE = "folder.zip";

  /// Nothing in the folder is to expire.
  private static final InstantSource CLOCK =
      InstantSource.fixed(Instant.parse("2027-01-01T00:00:00Z"));

  @TempDir Path folder;

  @BeforeAll
  static void writeWhatIsMissing(@TempDir Path scratch) throws IOException {
    if (Boolean.getBoolean("sheaf.rewrite") && Files.notExists(FIRST.resolve(ARCHIVE))) {
      try (Node node = start(scratch)) {
        run("snapshot.sql", node);
      }
      // It is copied while it runs, since a stop would put the log's entries in a snapshot.
      try (Node node = start(scratch);
          FileSystem zip =
              FileSystems.newFileSystem(FIRST.resolve(ARCHIVE), Map.of("create", true))) {
        run("log.sql", node);
        copy(scratch, zip.getPath("/"));
      }
    }
  }

  @BeforeEach
  void unpack() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(FIRST.resolve(ARCHIVE))) {
      copy(zip.getPath("/"), folder);
    }
  }

  @Test
  void itOpensWholeAndStaysSoWhenItIsRewritten() {
    assertThat(FolderCheck.run(folder).problems()).isEmpty();
    try (Node node = start(folder)) {
      run("answers.sql", node);
      new SqlClient(node.openSession()).flushAll();
    }
    try (Node node = start(folder)) {
      run("answers.sql", node);
      SqlClient client = new SqlClient(node.openSession());
      client.run("RECOVER TABLE dropped");
      client.run("RECOVER PARTITION high FROM by_unique");
      client.run("INSERT INTO by_unique WITH LABEL first_load VALUES (3, 3, 3)");
      assertThat(client.run("SELECT n FROM dropped UNION ALL SELECT id FROM by_unique").lines())
          .containsExactlyInAnyOrder("42", "1", "2", "11");
      Gate gate = node.openGate(RootPassword.open(new AccessFolder(folder), null));
      assertThat(
              new SqlClient(gate.logIn("ann", "pw", "")).run("SELECT max(id) FROM kinds").lines())
          .containsExactly("2");
    }
  }

  @Test
  void itHasEveryEncodingAndIndex() {
    try (Node node = start(folder)) {
      SqlClient client = new SqlClient(node.openSession());
      String columns =
          Stream.of("encodings", "squeezed")
              .flatMap(table -> client.run(firstSegmentOf(table, client)).lines().stream())
              .map(line -> line.substring(line.indexOf('|')))
              .collect(Collectors.joining("\n"));

      assertThat(columns)
          .contains(
              Stream.of(Encoding.values())
                  .map(each -> "|" + Names.key(each.name()).replace('_', ' ') + "|")
                  .toList())
          .contains("dictionary", "as decimals", "plain", "symbol table", "LZ4", "ZSTD", "NONE")
          .contains("prefix", "bitmap", "bloom filter");
    }
  }

  @Test
  void aNewerFolderIsRefusedAndLeftAsItWas() throws IOException {
    Path identity = folder.resolve("node");
    String text = Files.readString(identity);
    String body = text.substring(0, text.indexOf("crc32c")).replace("format 1", "format 2");
    Files.writeString(
        identity,
        body + "crc32c " + Hashing.crc32c().hashString(body, StandardCharsets.UTF_8) + "\n");
    Map<Path, String> before = contents();

    assertThatThrownBy(() -> start(folder))
        .hasMessageContaining("format version 2")
        .hasMessageContaining("newer release");

    assertThat(contents()).isEqualTo(before);
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    for (Path path : MoreFiles.fileTraverser().breadthFirst(folder)) {
      contents.put(
          path,
          Files.isDirectory(path)
              ? ""
              : MoreFiles.asByteSource(path).hash(Hashing.sha256()).toString());
    }
    return contents;
  }

  private static String firstSegmentOf(String table, SqlClient client) {
    String path = "/dbs/main/" + table;
    // The node, partition, index, tablet, replica, rowset and segment.
    for (int step = 0; step < 7; step++) {
      path +=
          "/"
              + Splitter.on('|')
                  .splitToList(client.run("SHOW PROC '" + path + "'").lines().getFirst())
                  .getFirst();
    }
    return "SHOW PROC '" + path + "'";
  }

  private static Node start(Path data) {
    return Node.start(SqlClient.config(data).withClock(CLOCK));
  }

  private static void run(String file, Node node) {
    SqlFiles.casesOf(FIRST.resolve(file))
        .forEach(each -> each.check(new SqlClient(node.openSession()), () -> {}));
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path path : MoreFiles.fileTraverser().breadthFirst(from)) {
      Path copy = to.resolve(from.relativize(path).toString());
      if (Files.isDirectory(path)) {
        Files.createDirectories(copy);
      } else if (!path.endsWith("reserve") && !path.endsWith("in_use.lock")) {
        Files.copy(path, copy);
      }
    }
  }
}
