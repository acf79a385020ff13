package dev.sheaf.server.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sheaf.server.node.Node;
import dev.sheaf.server.write.WriteOptions;
import dev.sheaf.store.segment.SegmentOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// Runs files of [SqlCase]s. No answer may depend on a shortcut, on where the rows are stored, or
/// on whether operators spill.
///
/// `-Dtest='SqlFileTest#corpus' -Dsheaf.sql.file=joins` runs the files whose paths have that
/// pattern.
class SqlFileTest {
  private static final String SHORTCUTS = "enable_shortcuts = true";

  private static Node usual;
  private static Node tinyPages;
  private static Node unmerged;

  private enum Storage {
    UNFLUSHED,
    FLUSHED,
    PAGES_OF_TWO_ROWS,
    /// Each write has segments of its own, with pages of two rows, and none is compacted.
    SEGMENT_PER_WRITE
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    Path files = SqlFiles.copyOfCorpus(folder);
    usual = Node.start(SqlClient.config(folder.resolve("usual")).withFilesFolder(files));
    tinyPages =
        Node.start(
            SqlClient.config(folder.resolve("tiny"))
                .withFilesFolder(files)
                .withSegments(new SegmentOptions(2)));
    unmerged =
        Node.start(
            SqlClient.config(folder.resolve("unmerged"))
                .withFilesFolder(files)
                .withSegments(new SegmentOptions(2))
                .withWrites(new WriteOptions(0, 0, Duration.ofDays(1), false)));
  }

  @AfterAll
  static void stop() {
    usual.close();
    tinyPages.close();
    unmerged.close();
  }

  @TestFactory
  Stream<DynamicNode> corpus() {
    return SqlFiles.corpus().map(SqlFileTest::inEveryWay);
  }

  @TestFactory
  Stream<DynamicNode> sharedCases() {
    return SqlFiles.shared().map(SqlFileTest::inEveryWay);
  }

  /// The `sql` blocks of a page are one case.
  @TestFactory
  Stream<DynamicNode> documentation() {
    List<SqlCase> pages = new ArrayList<>();
    for (Path folder : List.of(SqlFiles.ROOT, SqlFiles.ROOT.resolve("docs"))) {
      for (Path page : SqlFiles.list(folder, ".md")) {
        pages.addAll(SqlCase.parse(page.getFileName().toString(), sqlBlocks(SqlFiles.lines(page))));
      }
    }
    assertThat(pages).isNotEmpty();
    return pages.stream()
        .map(page -> dynamicTest(page.title(), () -> run(page, Storage.UNFLUSHED, SHORTCUTS)));
  }

  private static DynamicNode inEveryWay(Path file) {
    List<DynamicNode> tests = new ArrayList<>();
    for (SqlCase each : SqlFiles.casesOf(file)) {
      for (Storage storage : Storage.values()) {
        for (String setting : List.of(SHORTCUTS, "enable_shortcuts = false")) {
          tests.add(test(each, storage, setting));
        }
      }
      tests.add(test(each, Storage.FLUSHED, "query_mem_limit = 1"));
    }
    return dynamicContainer(file.getFileName().toString(), tests);
  }

  private static DynamicNode test(SqlCase statements, Storage storage, String setting) {
    String title = "%s (%s, %s)".formatted(statements.title(), storage, setting);
    return dynamicTest(title, () -> run(statements, storage, setting));
  }

  private static void run(SqlCase statements, Storage storage, String setting) {
    Node node =
        switch (storage) {
          case UNFLUSHED, FLUSHED -> usual;
          case PAGES_OF_TWO_ROWS -> tinyPages;
          case SEGMENT_PER_WRITE -> unmerged;
        };
    SqlClient janitor = new SqlClient(node.openSession());
    janitor.dropAll();
    SqlClient client = new SqlClient(node.openSession());
    client.run("SET " + setting);
    boolean compacts = storage == Storage.FLUSHED || storage == Storage.PAGES_OF_TWO_ROWS;
    statements.check(client, compacts ? janitor::flushAll : () -> {});
  }

  /// Other lines are left blank, so that the line numbers stay.
  private static List<String> sqlBlocks(List<String> page) {
    List<String> lines = new ArrayList<>();
    boolean inBlock = false;
    for (String line : page) {
      boolean isFence = line.strip().startsWith("```");
      inBlock = isFence ? line.strip().equals("```sql") : inBlock;
      lines.add(inBlock && !isFence ? line : "");
    }
    return lines;
  }
}
