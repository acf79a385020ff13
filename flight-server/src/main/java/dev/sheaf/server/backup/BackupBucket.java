package dev.sheaf.server.backup;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.storage.Blob;
import dev.sheaf.external.storage.S3Storage;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.server.catalog.BackupImage;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentOptions;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/// Backups in S3. A segment is verified on the node's disk before it goes up, and the store keeps
/// it whole, so one that is there with its size is not sent again.
final class BackupBucket implements BackupPlace {
  private static final int PIECE_BYTES = 8 << 20;
  private final String folder;
  private final S3Storage store;
  private final Path staging;
  private final MemoryBudget budget;

  BackupBucket(String folder, S3Storage store, Path staging, MemoryBudget budget) {
    this.folder = folder;
    this.store = store;
    this.staging = staging.resolve(UUID.randomUUID().toString());
    this.budget = budget;
  }

  @Override
  public List<Long> numbers() {
    return BackupPlace.numbersOf(store.list(folder).stream().map(Storage.Child::name));
  }

  @Override
  public BackupImage read(long number) {
    Blob file = store.get(Storage.join(folder, number + SUFFIX));
    return BackupImage.of(
        file.read(0, Math.toIntExact(file.size())), "Backup " + number + " in " + folder);
  }

  @Override
  public void add(BackupImage image, SegmentStore source, Runnable checkpoint) {
    Map<String, Long> sizes = new HashMap<>();
    store.list(Storage.join(folder, SEGMENTS)).forEach(file -> sizes.put(file.name(), file.size()));
    try (SegmentStore staged =
        new SegmentStore(Files.createDirectories(staging), budget, SegmentOptions.DEFAULT)) {
      for (SegmentInfo segment : image.segments().toList()) {
        checkpoint.run();
        SegmentId copy = BackupPlace.copyOf(segment).id();
        if (!Objects.equals(sizes.put(copy.fileName(), segment.bytes()), segment.bytes())) {
          var _ = source.copyTo(staged, segment, copy, checkpoint);
          store.put(staged.pathOf(copy), locationOf(copy), true);
          staged.delete(copy);
        }
      }
      Path draft = Files.write(staging.resolve(SUFFIX), image.toBytes());
      synchronized (BackupBucket.class) {
        store.put(
            draft,
            Storage.join(folder, (numbers().stream().reduce(0L, Math::max) + 1) + SUFFIX),
            false);
      }
    } catch (IOException e) {
      throw InputFile.unreadable(folder, e);
    }
  }

  @Override
  public SegmentInfo fetch(
      SegmentInfo segment, SegmentStore target, SegmentId id, Runnable checkpoint) {
    Blob file = store.get(locationOf(BackupPlace.copyOf(segment).id()));
    SegmentInfo copy = new SegmentInfo(id, segment.rows(), segment.bytes(), segment.checksum());
    try {
      target.receive(
          copy,
          offset -> {
            checkpoint.run();
            return file.read(offset, (int) Math.min(PIECE_BYTES, segment.bytes() - offset));
          });
    } catch (SheafException e) {
      throw e.code() == ErrorCode.CORRUPT_DATA
          ? new SheafException(
              e.code(),
              "%s is damaged; delete it, and the next backup sends it again".formatted(file.name()),
              e)
          : e;
    }
    return copy;
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(staging.toFile());
  }

  private String locationOf(SegmentId copy) {
    return Storage.join(folder, SEGMENTS + "/" + copy.fileName());
  }
}
