package dev.sheaf.server.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.server.catalog.BackupImage;
import dev.sheaf.server.log.Durable;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentOptions;
import dev.sheaf.store.segment.SegmentStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A folder of backups. Each is a file `NUMBER.backup`, which is written last, and the files in
/// `segments` that it names. Those are named after their contents, so backups share them, even
/// those of different clusters.
final class BackupFolder implements AutoCloseable {
  private static final Pattern FILE_NAME = Pattern.compile("(\\d{1,18})\\.backup");
  private static final String SEGMENTS = "segments";

  /// The most that a segment's name has room for.
  private static final int NAME_BITS = 59;

  private final String name;
  private final Path folder;
  private final Path segmentFolder;
  private final SegmentStore segments;

  /// @param places gives the path of a name, if that is allowed
  BackupFolder(String name, Function<String, Path> places, MemoryBudget budget) {
    this.name = name;
    this.folder = places.apply(name);
    this.segmentFolder =
        Files.isDirectory(folder) ? places.apply(name + "/" + SEGMENTS) : folder.resolve(SEGMENTS);
    this.segments = new SegmentStore(segmentFolder, budget, SegmentOptions.DEFAULT);
  }

  /// In ascending order.
  List<Long> numbers() {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
          .map(file -> FILE_NAME.matcher(file.getFileName().toString()))
          .filter(Matcher::matches)
          .map(match -> Long.parseLong(match.group(1)))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  BackupImage read(long number) {
    try {
      return BackupImage.of(Files.readAllBytes(fileOf(number)), "Backup " + number + " in " + name);
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  /// Copies the files that the folder lacks, or has damaged, and then adds the backup.
  void add(BackupImage image, SegmentStore source, Runnable checkpoint) {
    try {
      Files.createDirectories(segmentFolder);
      for (SegmentInfo segment : image.segments().toList()) {
        checkpoint.run();
        SegmentInfo copy = copyOf(segment);
        if (segments.damageOf(copy).isPresent()) {
          var _ = source.copyTo(segments, segment, copy.id(), checkpoint);
        }
      }
      segments.syncFolder();
      Durable.sync(requireNonNull(folder.getParent()));
      publish(image);
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  /// Gives a store a verified copy of one of a backup's segments.
  SegmentInfo fetch(SegmentInfo segment, SegmentStore target, SegmentId id, Runnable checkpoint) {
    return segments.copyTo(target, copyOf(segment), id, checkpoint);
  }

  @Override
  public void close() {
    segments.close();
  }

  private void publish(BackupImage image) throws IOException {
    Path draft = folder.resolve(UUID.randomUUID() + ".part");
    try (Closeable _ = () -> Files.deleteIfExists(draft)) {
      Durable.sync(Files.write(draft, image.toBytes()));
      synchronized (BackupFolder.class) {
        // Without options, a move fails rather than replace another's backup.
        Files.move(draft, fileOf(numbers().stream().reduce(0L, Math::max) + 1));
      }
      Durable.sync(folder);
    }
  }

  private Path fileOf(long number) {
    return folder.resolve(number + ".backup");
  }

  private static SegmentInfo copyOf(SegmentInfo segment) {
    long hash =
        Hashing.sha256()
            .newHasher()
            .putLong(segment.id().writeId())
            .putInt(segment.id().ordinal())
            .putLong(segment.bytes())
            .putInt(segment.checksum())
            .hash()
            .asLong();
    return new SegmentInfo(
        new SegmentId(hash >>> (Long.SIZE - NAME_BITS), 0),
        segment.rows(),
        segment.bytes(),
        segment.checksum());
  }
}
