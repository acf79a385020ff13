package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.server.Folders;
import dev.sheaf.server.write.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A node for each test, with a clock of its own.
@Timeout(180)
abstract class NodeFixture {
  /// Every write makes segments, and only a statement compacts them.
  static final WriteOptions UNMERGED = new WriteOptions(0, 0, Duration.ofDays(1), false);

  final TestClock clock = new TestClock();
  @TempDir Path folder;
  Node node;
  Sql sql;

  /// Stops the node first, if it is running.
  void start(UnaryOperator<NodeConfig> settings) {
    if (node != null) {
      node.close();
    }
    node = Node.start(settings.apply(Sql.config(folder).withClock(clock)));
    sql = new Sql(node);
  }

  void start() {
    start(config -> config);
  }

  void start(WriteOptions writes) {
    start(config -> config.withWrites(writes));
  }

  int files() {
    return Folders.find(folder, "*.seg").size();
  }

  /// Runs something on so many threads at once, each with a session and its number.
  void together(int threads, ObjIntConsumer<Sql> work) {
    IntStream.range(0, threads)
        .mapToObj(number -> inBackground(() -> work.accept(new Sql(node), number)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, Thread.ofPlatform()::start);
  }

  @AfterEach
  void theFolderIsWholeAndHasNoStrayFile() {
    node.close();
    FolderCheck check = FolderCheck.run(folder);
    assertThat(check.problems()).isEmpty();
    assertThat(files()).isEqualTo(check.segments());
  }
}
