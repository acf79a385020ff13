package dev.sheaf.server.log;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.jspecify.annotations.Nullable;

/// The files of a log, and the care that Ratis does not take of them.
public final class LogFolder {
  /// Every Sheaf log is this Raft group. Ratis names a folder after it.
  static final UUID GROUP = UUID.fromString("73686561-662d-6c6f-672d-000000000001");

  private final Path root;
  private final Path entries;
  private final SnapshotFiles snapshots;
  private @Nullable Path syncedOpenFile;

  public LogFolder(Path root) {
    this.root = root;
    this.entries = root.resolve(GROUP.toString()).resolve("current");
    this.snapshots = new SnapshotFiles(entries.resolveSibling("sm"));
  }

  public boolean isEmpty() throws IOException {
    return files().isEmpty();
  }

  /// Verifies every file and builds the state that a start would reach, changing nothing on disk.
  public void replay(LogState state) throws IOException {
    snapshots.restore(state);
    read(
        entry -> {
          if (entry.hasStateMachineLogEntry() && entry.getIndex() > snapshots.index()) {
            ByteBuffer bytes = Envelope.of(entry).entry();
            if (bytes.hasRemaining()) {
              state.apply(entry.getIndex(), bytes);
            }
          }
        });
  }

  /// Gives `state` the latest snapshot.
  Progress restore(LogState state) throws IOException {
    Files.createDirectories(root);
    snapshots.restore(state);
    return new Progress(snapshots.index());
  }

  /// Makes a snapshot that the leader has sent durable, wherever Ratis has it by now.
  void syncReceived() throws IOException {
    try (Stream<Path> paths = Files.walk(entries.getParent())) {
      for (Path path : paths.filter(each -> !each.startsWith(entries)).toList()) {
        Durable.sync(path);
      }
    }
  }

  /// Verifies the entries, and trims a torn tail.
  void recover() throws IOException {
    long tornAt = read(_ -> {});
    Optional<Path> open = openFile();
    if (open.isPresent()) {
      try (FileChannel file = FileChannel.open(open.get(), StandardOpenOption.WRITE)) {
        if (tornAt >= 0) {
          file.truncate(tornAt);
        }
        // A killed process may have left entries unsynced, which are about to be applied.
        file.force(true);
      }
    }
  }

  /// Makes the name of the open file durable. Called before each sync of the file itself.
  void syncNames() throws IOException {
    if (syncedOpenFile != null && Files.exists(syncedOpenFile)) {
      return;
    }
    Durable.sync(entries);
    if (syncedOpenFile == null) {
      Durable.sync(root.resolve(GROUP.toString()));
      Durable.sync(root);
    }
    syncedOpenFile = openFile().orElse(null);
  }

  Path root() {
    return root;
  }

  SnapshotFiles snapshots() {
    return snapshots;
  }

  static List<Path> list(Path folder, String prefix) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.filter(path -> path.toFile().getName().startsWith(prefix)).toList();
    }
  }

  /// Returns where the torn tail of the open file starts, or -1.
  private long read(Consumer<LogEntryProto> consumer) throws IOException {
    long nextIndex = snapshots.index() + 1;
    long tornAt = -1;
    for (LogFile file : files()) {
      if (file.firstIndex() > nextIndex) {
        throw new SheafException(
            ErrorCode.CORRUPT_DATA,
            "The log in %s lacks entries %d to %d"
                .formatted(entries, nextIndex, file.firstIndex() - 1));
      }
      LogFile.Contents contents = file.read(snapshots.index());
      contents.entries().forEach(consumer);
      nextIndex = Math.max(nextIndex, file.firstIndex() + contents.entries().size());
      tornAt = contents.tornAt();
    }
    return tornAt;
  }

  private Optional<Path> openFile() throws IOException {
    return files().stream().filter(LogFile::isOpen).map(LogFile::path).reduce((_, last) -> last);
  }

  private List<LogFile> files() throws IOException {
    return list(entries, "log_").stream()
        .flatMap(path -> LogFile.of(path).stream())
        .sorted(Comparator.comparingLong(LogFile::firstIndex))
        .toList();
  }
}
