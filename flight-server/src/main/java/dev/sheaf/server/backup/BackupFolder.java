package dev.sheaf.server.backup;

import static java.util.Objects.requireNonNull;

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
import java.util.stream.Stream;

/// Backups in a folder of the node's disk.
final class BackupFolder implements BackupPlace {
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

  @Override
  public List<Long> numbers() {
    try (Stream<Path> files = Files.list(folder)) {
      return BackupPlace.numbersOf(
          files
              .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
              .map(file -> file.getFileName().toString()));
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  @Override
  public BackupImage read(long number) {
    try {
      return BackupImage.of(Files.readAllBytes(fileOf(number)), "Backup " + number + " in " + name);
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  @Override
  public void add(BackupImage image, SegmentStore source, Runnable checkpoint) {
    try {
      Files.createDirectories(segmentFolder);
      for (SegmentInfo segment : image.segments().toList()) {
        checkpoint.run();
        SegmentInfo copy = BackupPlace.copyOf(segment);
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

  @Override
  public SegmentInfo fetch(
      SegmentInfo segment, SegmentStore target, SegmentId id, Runnable checkpoint) {
    return segments.copyTo(target, BackupPlace.copyOf(segment), id, checkpoint);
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
    return folder.resolve(number + SUFFIX);
  }
}
