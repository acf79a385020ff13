package dev.sheaf.server.log;

import com.google.common.io.ByteStreams;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/// The folder of snapshots, of which the latest is kept. A file is a [LogState.Image], followed by
/// its CRC32C.
final class SnapshotFiles implements StateMachineStorage {
  private final Path folder;
  private volatile @Nullable SingleFileSnapshotInfo latest;

  SnapshotFiles(Path folder) {
    this.folder = folder;
  }

  /// Finds the latest snapshot and, if there is one, restores the state from it.
  void restore(LogState state) throws IOException {
    restoreIfAfter(-1, state);
  }

  /// Finds the latest snapshot, and restores the state from it if it is newer than that.
  void restoreIfAfter(long applied, LogState state) throws IOException {
    SingleFileSnapshotInfo found =
        files().stream()
            .filter(SnapshotFiles::isSnapshot)
            .map(SnapshotFiles::describe)
            .max(Comparator.comparingLong(SingleFileSnapshotInfo::getIndex))
            .orElse(null);
    if (found != null && found.getIndex() > applied) {
      Path file = found.getFile().getPath();
      verify(file);
      try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16)) {
        state.restore(in);
      }
    }
    latest = found;
  }

  void write(TermIndex position, LogState.Image image) throws IOException {
    Path file =
        folder.resolve(
            SimpleStateMachineStorage.getSnapshotFileName(position.getTerm(), position.getIndex()));
    Durable.write(
        file,
        out -> {
          CheckedOutputStream checked = new CheckedOutputStream(out, new CRC32C());
          image.writeTo(checked);
          new DataOutputStream(out).writeInt((int) checked.getChecksum().getValue());
        });
    latest = describe(file);
    for (Path older : files()) {
      if (!older.equals(file)) {
        Files.delete(older);
      }
    }
  }

  /// The last index that the latest snapshot covers, or -1.
  long index() {
    SingleFileSnapshotInfo snapshot = latest;
    return snapshot == null ? -1 : snapshot.getIndex();
  }

  long bytes() {
    SingleFileSnapshotInfo snapshot = latest;
    return snapshot == null ? 0 : snapshot.getFile().getFileSize();
  }

  @Override
  public @Nullable SingleFileSnapshotInfo getLatestSnapshot() {
    return latest;
  }

  @Override
  public void init(RaftStorage storage) {}

  @Override
  public void format() {}

  @Override
  public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}

  private List<Path> files() throws IOException {
    return LogFolder.list(folder, "snapshot.");
  }

  private static boolean isSnapshot(Path file) {
    return SimpleStateMachineStorage.SNAPSHOT_REGEX.matcher(file.toFile().getName()).matches();
  }

  private static SingleFileSnapshotInfo describe(Path file) {
    return new SingleFileSnapshotInfo(
        new FileInfo(file, null),
        SimpleStateMachineStorage.getTermIndexFromSnapshotFile(file.toFile()));
  }

  private static void verify(Path file) throws IOException {
    long imageBytes = Files.size(file) - Integer.BYTES;
    try (DataInputStream in = new DataInputStream(Files.newInputStream(file))) {
      CRC32C checksum = new CRC32C();
      ByteStreams.exhaust(
          new CheckedInputStream(ByteStreams.limit(in, Math.max(0, imageBytes)), checksum));
      if (imageBytes < 0 || in.readInt() != (int) checksum.getValue()) {
        throw new SheafException(
            ErrorCode.CORRUPT_DATA, "The snapshot " + file + " is damaged: it fails its checksum");
      }
    }
  }
}
