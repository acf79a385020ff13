package dev.sheaf.server.faults;

import com.google.common.base.Throwables;
import com.google.common.math.LongMath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;

/// What a disk has been told but has not made safe, so that it can lose its power or fill up. All
/// paths are the platform's own. There is one for the process, since the JDK makes the file system.
public final class Disk {
  static final Disk ONLY = new Disk();
  private static final int SECTOR = 512;

  private final Map<Path, Unsynced> files = new HashMap<>();

  /// By folder, what undoes each change of its names since it was synced, oldest first.
  private final Map<Path, List<Action>> names = new HashMap<>();

  private Path root;
  private Path trash;
  private long freeBytes = Long.MAX_VALUE;
  private int kept;
  private volatile long reportedFree = Long.MAX_VALUE;

  interface Action {
    void run() throws IOException;
  }

  /// A file's size when it was last synced, and what the sectors that were written since held then.
  static final class Unsynced {
    private final Map<Long, byte[]> sectors = new HashMap<>();
    private Path path;
    private long size;
  }

  private Disk() {}

  /// Starts to follow the files under `folder`. Deleted ones are kept in `bin`, on the same device.
  public static Disk watching(Path folder, Path bin) {
    synchronized (ONLY) {
      ONLY.root = FaultyFileSystem.unwrap(folder);
      ONLY.trash = FaultyFileSystem.unwrap(bin);
    }
    return ONLY;
  }

  /// Writes that make a file grow fail once they have taken so many bytes.
  public synchronized void leaveFree(long bytes) {
    freeBytes = bytes;
  }

  /// What those who ask are told. Unless this is called, a disk fills up without warning.
  public void reportFree(long bytes) {
    reportedFree = bytes;
  }

  long reportedFree() {
    return reportedFree;
  }

  /// Loses some or all of what was not synced, and stops the process.
  public synchronized void cutPower(Random random, int exitStatus) throws IOException {
    for (Unsynced file : files.values()) {
      if (!file.sectors.isEmpty()) {
        tear(file, List.of(0.0, 0.5, 0.9).get(random.nextInt(3)), random);
      }
    }
    for (List<Action> changes : names.values()) {
      for (Action undo : changes.reversed().subList(0, random.nextInt(changes.size() + 1))) {
        undo.run();
      }
    }
    Runtime.getRuntime().halt(exitStatus);
  }

  synchronized FileChannel open(
      Path path, Set<? extends OpenOption> options, Callable<FileChannel> opener)
      throws IOException {
    boolean existed = Files.exists(path);
    FileChannel channel;
    try {
      channel = opener.call();
    } catch (Exception e) {
      Throwables.throwIfInstanceOf(e, IOException.class);
      throw new IllegalStateException(e);
    }
    if (!watches(path) || options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      return channel;
    }
    if (Files.isDirectory(path)) {
      return new FaultyChannel(channel, null, () -> names.remove(path));
    }
    if (!existed) {
      changed(path, () -> Files.deleteIfExists(path));
    }
    if (!files.containsKey(path) || channel.size() == 0) {
      files.put(path, new Unsynced());
      files.get(path).path = path;
      files.get(path).size = channel.size();
    }
    Unsynced file = files.get(path);
    return new FaultyChannel(
        channel,
        file,
        () -> {
          file.sectors.clear();
          file.size = channel.size();
        });
  }

  synchronized void move(Path from, Path to, Action mover) throws IOException {
    Action restore = watches(to) && Files.exists(to) ? keep(to) : () -> {};
    mover.run();
    if (watches(to)) {
      Unsynced file = files.remove(from);
      files.compute(to, (_, _) -> file);
      if (file != null) {
        file.path = to;
      }
      changed(
          to,
          () -> {
            Files.move(to, from, StandardCopyOption.REPLACE_EXISTING);
            restore.run();
          });
    }
  }

  synchronized void delete(Path path, Action deleter) throws IOException {
    Action restore = watches(path) && Files.isRegularFile(path) ? keep(path) : null;
    deleter.run();
    files.remove(path);
    if (restore != null) {
      changed(path, restore);
    }
  }

  /// Writes as much as there is room for, and fails if that is nothing.
  synchronized int write(Unsynced file, FileChannel channel, ByteBuffer bytes, long position)
      throws IOException {
    long room = LongMath.saturatedAdd(Math.max(0, channel.size() - position), freeBytes);
    int count = (int) Math.min(bytes.remaining(), room);
    if (count == 0 && bytes.hasRemaining()) {
      throw new IOException("No space left on device");
    }
    freeBytes -= Math.max(0, position + count - Math.max(position, channel.size()));
    for (long sector = position / SECTOR; sector * SECTOR < position + count; sector++) {
      if (!file.sectors.containsKey(sector)) {
        file.sectors.put(sector, read(file, sector));
      }
    }
    int written = channel.write(bytes.slice(bytes.position(), count), position);
    bytes.position(bytes.position() + written);
    return written;
  }

  private boolean watches(Path path) {
    return root != null && path.startsWith(root) && !path.startsWith(root.resolve("spill"));
  }

  private void changed(Path path, Action undo) {
    names.computeIfAbsent(path.getParent(), _ -> new ArrayList<>()).add(undo);
  }

  private Action keep(Path path) throws IOException {
    Path copy = Files.createLink(trash.resolve(ProcessHandle.current().pid() + "-" + kept++), path);
    return () -> Files.move(copy, path, StandardCopyOption.REPLACE_EXISTING);
  }

  private static byte[] read(Unsynced file, long sector) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(SECTOR);
    if (sector * SECTOR < file.size && Files.exists(file.path)) {
      try (FileChannel channel = FileChannel.open(file.path)) {
        channel.read(bytes, sector * SECTOR);
      }
    }
    return bytes.array();
  }

  private static void tear(Unsynced file, double keptShare, Random random) throws IOException {
    try (FileChannel channel = FileChannel.open(file.path, StandardOpenOption.WRITE)) {
      long size = channel.size();
      for (Map.Entry<Long, byte[]> sector : file.sectors.entrySet()) {
        if (random.nextDouble() >= keptShare) {
          channel.write(ByteBuffer.wrap(sector.getValue()), sector.getKey() * SECTOR);
        }
      }
      boolean loses = size > file.size && random.nextBoolean();
      channel.truncate(loses ? random.nextLong(file.size, size) : size);
    }
  }
}
