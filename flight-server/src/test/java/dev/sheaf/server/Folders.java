package dev.sheaf.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/// What tests do with data folders.
public final class Folders {
  private Folders() {}

  /// Copies a tree, but for its lock files: reading one would drop this process's lock on it.
  public static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> paths = Files.walk(from)) {
      for (Path path : paths.toList()) {
        Path target = to.resolve(from.relativize(path));
        if (path.toString().endsWith("lock")) {
          Files.createFile(target);
        } else {
          Files.copy(path, target);
        }
      }
    }
    return to;
  }

  /// The files at any depth whose names match, in order.
  public static List<Path> find(Path folder, String glob) {
    PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + glob);
    // Unlike Files.walk, this traversal does not mind files that vanish meanwhile.
    return Streams.stream(com.google.common.io.Files.fileTraverser().breadthFirst(folder.toFile()))
        .map(java.io.File::toPath)
        .filter(path -> matcher.matches(path.getFileName()))
        .sorted()
        .toList();
  }

  /// Waits for background work, which has a minute.
  public static void await(BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(60);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("the wait for background work").isBefore(deadline);
      LockSupport.parkNanos(5_000_000);
    }
  }
}
