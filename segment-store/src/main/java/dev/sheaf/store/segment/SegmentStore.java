package dev.sheaf.store.segment;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.cache.PageCache;
import dev.sheaf.store.io.ChunkReader;
import dev.sheaf.store.io.OtherCopies;
import dev.sheaf.store.io.SharedFile;
import dev.sheaf.store.schema.TabletSchema;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;

/// The segment files in one folder, and the caches in front of them. It does not know which files
/// are live: that is the catalog's business.
public final class SegmentStore implements AutoCloseable {
  private static final String DRAFT = ".part";
  private static final int COPIED_BYTES = 2 << 20;

  private final Path folder;
  private final OtherCopies others;
  private final MemoryBudget budget;
  private final SegmentOptions options;
  private final PageCache pages;
  private final OpenSegments open;

  /// The folder must exist before anything is written.
  public SegmentStore(Path folder, MemoryBudget budget, SegmentOptions options) {
    this(folder, budget, options, OtherCopies.NONE);
  }

  public SegmentStore(
      Path folder, MemoryBudget budget, SegmentOptions options, OtherCopies others) {
    this.others = others;
    this.folder = folder;
    this.budget = budget;
    this.options = options;
    this.pages = new PageCache(budget);
    this.open = new OpenSegments(budget);
    budget.addReclaimer(pages);
  }

  public Path pathOf(SegmentId id) {
    return folder.resolve(id.fileName());
  }

  /// Writes a new file and syncs it, though not yet its name: see [#syncFolder].
  ///
  /// @param rows at least one, in the order of the sort key, with the schema's columns
  public WrittenSegment write(
      SegmentId id, TabletSchema schema, ColumnSource rows, Crew crew, Workspace workspace) {
    checkArgument(rows.rows() > 0);
    Path path = pathOf(id);
    try (MemoryScope memory = workspace.memory().budget().newScope();
        FileChannel file =
            FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      Workspace own = new Workspace(memory, workspace.kernels());
      SharedFile shared = new SharedFile(path, file);
      WrittenSegment segment =
          new SegmentWriter(shared, schema, options, own).write(id, rows, crew);
      file.force(true);
      return segment;
    } catch (IOException e) {
      throw failure("write", path, e);
    }
  }

  /// Makes the names of the files written so far survive a loss of power.
  public void syncFolder() {
    try (FileChannel directory = FileChannel.open(folder)) {
      directory.force(true);
    } catch (IOException e) {
      throw failure("sync", folder, e);
    }
  }

  public Segment open(SegmentInfo info) {
    return open.get(
        info.id(),
        onGrowth ->
            new Segment(info, new ChunkReader(pathOf(info.id()), others, budget), pages, onGrowth));
  }

  /// Reads every byte of the file from disk, and throws if any is wrong.
  public void verify(SegmentInfo info) {
    verify(info, pathOf(info.id()));
  }

  /// Bytes of this node's file, unchecked.
  public byte[] readRaw(SegmentId id, long offset, int length) {
    byte[] bytes = new byte[length];
    new ChunkReader(pathOf(id), OtherCopies.NONE, budget)
        .readUnverified(offset, ByteBuffer.wrap(bytes));
    return bytes;
  }

  /// Makes a copy of a segment, which takes the place of any file only once it is verified and
  /// synced.
  ///
  /// @param pieces gives the next bytes from an offset
  public void receive(SegmentInfo info, LongFunction<byte[]> pieces) {
    Path draft = folder.resolve(UUID.randomUUID() + DRAFT);
    try (FileChannel file =
            FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        Closeable _ = () -> Files.deleteIfExists(draft)) {
      while (file.position() < info.bytes()) {
        Channels.newOutputStream(file).write(pieces.apply(file.position()));
      }
      verify(info, draft);
      file.force(true);
      Files.move(draft, pathOf(info.id()), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure("write", pathOf(info.id()), e);
    }
  }

  /// Gives another store a sound copy of a segment, from this node's file or else from another's.
  ///
  /// @param name what the other store is to know it by
  /// @param checkpoint runs often, and gives up by throwing
  public SegmentInfo copyTo(
      SegmentStore target, SegmentInfo info, SegmentId name, Runnable checkpoint) {
    SegmentInfo copy = new SegmentInfo(name, info.rows(), info.bytes(), info.checksum());
    LongToIntFunction length =
        offset -> {
          checkpoint.run();
          return (int) Math.min(COPIED_BYTES, info.bytes() - offset);
        };
    try {
      target.receive(copy, offset -> readRaw(info.id(), offset, length.applyAsInt(offset)));
    } catch (SheafException e) {
      if (e.code() != ErrorCode.CORRUPT_DATA) {
        throw e;
      }
      SheafException failure = damageOf(info).orElse(e);
      target.receive(
          copy,
          offset -> {
            ByteBuffer piece = ByteBuffer.allocate(length.applyAsInt(offset));
            others.read(info.id().fileName(), offset, piece, () -> {}, failure);
            return piece.array();
          });
    }
    return copy;
  }

  /// What is wrong with this store's file, if it is missing or fails its checksums.
  public Optional<SheafException> damageOf(SegmentInfo info) {
    try {
      verify(info);
      return Optional.empty();
    } catch (SheafException e) {
      if (e.code() != ErrorCode.CORRUPT_DATA && e.code() != ErrorCode.IO_ERROR) {
        throw e;
      }
      return Optional.of(e);
    }
  }

  /// Removes what [#receive] left when the node last stopped.
  public void deleteDrafts() {
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(folder, "*" + DRAFT)) {
      for (Path draft : drafts) {
        Files.delete(draft);
      }
    } catch (IOException e) {
      throw failure("list", folder, e);
    }
  }

  /// The segments that have a file, whole or not. Other files are passed over.
  public List<SegmentId> list() {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .flatMap(file -> SegmentId.ofFileName(file.getFileName().toString()).stream())
          .toList();
    } catch (IOException e) {
      throw failure("list", folder, e);
    }
  }

  /// Removes a file, if it is there, that no reader can still reach.
  public void delete(SegmentId id) {
    open.close(id);
    try {
      Files.deleteIfExists(pathOf(id));
    } catch (IOException e) {
      throw failure("delete", pathOf(id), e);
    }
  }

  /// Returns the caches' memory to the budget. The store can still be used, and starts cold.
  public void dropCaches() {
    open.closeAll();
    pages.close();
  }

  @Override
  public void close() {
    dropCaches();
    budget.removeReclaimer(pages);
  }

  private void verify(SegmentInfo info, Path file) {
    new Segment(info, new ChunkReader(file, OtherCopies.NONE, budget), pages, (_, _) -> {})
        .verify();
  }

  private static SheafException failure(String action, Path path, IOException cause) {
    return new SheafException(
        ErrorCode.IO_ERROR, "Cannot %s %s: %s".formatted(action, path, cause), cause);
  }
}
