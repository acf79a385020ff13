package dev.sheaf.server.node;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.log.Durable;
import dev.sheaf.server.log.LogFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/// A node's folder, locked against every other user of it.
final class DataFolder implements AutoCloseable {
  /// Closing any channel to a file drops all of the process's locks on it, so a second attempt in
  /// this process must be turned away before it opens one.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /// Takes the folder for a node, and makes it, for its owner alone, if it is missing.
  static DataFolder openForWriting(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      Files.createDirectories(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Durable.sync(requireNonNull(path.toRealPath().getParent()));
    }
    return lock(path, false, Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE));
  }

  static DataFolder openForReading(Path path) throws IOException {
    if (!exists(path)) {
      throw new SheafException(ErrorCode.NOT_FOUND, path + " is not a Sheaf data folder");
    }
    return lock(path, true, Set.of(StandardOpenOption.READ));
  }

  static boolean exists(Path path) {
    return Files.exists(path.resolve("lock"));
  }

  private static DataFolder lock(Path path, boolean shared, Set<StandardOpenOption> options)
      throws IOException {
    Path root = path.toRealPath();
    if (!HELD.add(root)) {
      throw new FolderInUseException(path);
    }
    try {
      FileChannel channel = FileChannel.open(root.resolve("lock"), options);
      if (channel.tryLock(0, Long.MAX_VALUE, shared) == null) {
        channel.close();
        throw new FolderInUseException(path);
      }
      return new DataFolder(root, channel);
    } catch (IOException | RuntimeException e) {
      HELD.remove(root);
      throw e;
    }
  }

  Path root() {
    return root;
  }

  RosterFile roster() {
    return new RosterFile(root.resolve("cluster"));
  }

  /// Whether no node has used it yet.
  boolean isNew() throws IOException {
    return !Files.exists(identityFile()) && log().isEmpty();
  }

  Path segments() {
    return root.resolve("segments");
  }

  /// For files on their way to S3. What a crash has left in it is deleted.
  Path emptyStaging() throws IOException {
    Path staging = Files.createDirectories(root.resolve("staging"));
    MoreFiles.deleteDirectoryContents(staging, RecursiveDeleteOption.ALLOW_INSECURE);
    return staging;
  }

  Path spill() {
    return root.resolve("spill");
  }

  Path loads() {
    return root.resolve("loads");
  }

  Path audit() {
    return root.resolve("audit");
  }

  LogFolder log() {
    return new LogFolder(root.resolve("log"));
  }

  /// The identity of the node that has used this folder.
  UUID readIdentity() throws IOException {
    if (!Files.exists(identityFile())) {
      throw new SheafException(ErrorCode.CORRUPT_DATA, identityFile() + " is missing");
    }
    UUID id = IdentityFile.read(identityFile());
    if (log().isEmpty()) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA, "The log in " + root.resolve("log") + " is missing");
    }
    return id;
  }

  /// The node's identity, which is new if the folder is. A new one is only a draft until
  /// [#confirmIdentity], so that a first start that broke off is not taken for a lost log.
  UUID claimIdentity() throws IOException {
    if (Files.exists(draftFile())) {
      return IdentityFile.read(draftFile());
    }
    if (Files.exists(identityFile()) || !log().isEmpty()) {
      return readIdentity();
    }
    UUID id = UUID.randomUUID();
    Files.createDirectories(segments());
    IdentityFile.write(draftFile(), id);
    return id;
  }

  /// Called once the log has started.
  void confirmIdentity() throws IOException {
    if (Files.exists(draftFile())) {
      Durable.rename(draftFile(), identityFile());
    }
  }

  @Override
  public void close() throws IOException {
    try {
      lock.close();
    } finally {
      HELD.remove(root);
    }
  }

  private Path identityFile() {
    return root.resolve("node");
  }

  private Path draftFile() {
    return root.resolve("node.new");
  }
}
