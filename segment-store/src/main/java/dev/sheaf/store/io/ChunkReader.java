package dev.sheaf.store.io;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Block;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.store.schema.Compression;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/// Reads and verifies the chunks of one file. It opens the file for each read, which costs a few
/// microseconds and spares a node with many segments from running out of descriptors.
public final class ChunkReader {
  private static final int LARGEST_READ = 1 << 20;

  private final Path path;
  private final OtherCopies others;
  private final MemoryBudget budget;

  public ChunkReader(Path path, OtherCopies others, MemoryBudget budget) {
    this.others = others;
    this.path = path;
    this.budget = budget;
  }

  /// Puts the chunk's raw bytes at `address`.
  public void read(Chunk chunk, long address) {
    if (chunk.compression() == Compression.NONE) {
      readVerified(chunk, address);
      return;
    }
    Block stored = budget.allocate(chunk.storedBytes());
    try {
      readVerified(chunk, stored.address());
      Codecs.decompress(chunk, stored.address(), address);
    } finally {
      budget.release(stored);
    }
  }

  /// Takes a chunk that has been read.
  public interface Receiver {
    /// `filler` puts the chunk's raw bytes at an address
    void accept(int index, LongConsumer filler);
  }

  /// Reads the first of some chunks that follow each other in the file, as many as suit one read.
  /// One that is damaged is passed over, and left to fail whoever needs it.
  public void readTogether(List<Chunk> chunks, Receiver receiver) {
    long start = chunks.getFirst().offset();
    long most = Math.min(LARGEST_READ, budget.limit() / 256);
    List<Chunk> taken =
        chunks.stream()
            .takeWhile(each -> each.offset() + each.storedBytes() - start <= most)
            .toList();
    if (taken.isEmpty()) {
      return;
    }
    int bytes = (int) (taken.getLast().offset() + taken.getLast().storedBytes() - start);
    Block block = budget.allocate(most);
    try {
      readAnyCopy(start, Memory.asByteBuffer(block.address(), bytes), () -> {}, () -> {});
      for (int index = 0; index < taken.size(); index++) {
        Chunk chunk = taken.get(index);
        long stored = block.address() + chunk.offset() - start;
        if (Chunk.checksumOf(stored, chunk.storedBytes()) == chunk.checksum()) {
          receiver.accept(index, address -> Codecs.decompress(chunk, stored, address));
        }
      }
    } finally {
      budget.release(block);
    }
  }

  /// Parses a chunk into something that keeps no address.
  public <T> T parse(Chunk chunk, Function<Input, T> parser) {
    Block raw = budget.allocate(chunk.rawBytes());
    try {
      read(chunk, raw.address());
      return parser.apply(new Input(raw.address(), chunk.rawBytes()));
    } finally {
      budget.release(raw);
    }
  }

  /// Fills `target` with the last bytes of a file that should have `fileBytes`.
  ///
  /// @param check throws if they are wrong
  public void readEnd(long fileBytes, ByteBuffer target, Runnable check) {
    Runnable checkSize =
        () -> {
          if (fileBytes() != fileBytes) {
            throw damage("it has %d bytes, not %d".formatted(fileBytes(), fileBytes));
          }
        };
    readAnyCopy(fileBytes - target.remaining(), target, checkSize, check);
  }

  private void readAnyCopy(long offset, ByteBuffer target, Runnable checkOwnFile, Runnable check) {
    try {
      checkOwnFile.run();
      readUnverified(offset, target);
      check.run();
    } catch (SheafException e) {
      others.read(path.getFileName().toString(), offset, target.clear(), check, e);
    }
  }

  /// Fills `target` from this node's copy.
  public void readUnverified(long offset, ByteBuffer target) {
    try (FileChannel file = FileChannel.open(path)) {
      while (target.hasRemaining()) {
        if (file.read(target, offset + target.position()) < 0) {
          throw damage("it is cut short");
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private long fileBytes() {
    try {
      return Files.size(path);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public SheafException damage(String what) {
    return new SheafException(
        ErrorCode.CORRUPT_DATA,
        "Segment file %s is damaged: %s. Restore it from a copy, or drop the table and load it again"
            .formatted(path, what));
  }

  private void readVerified(Chunk chunk, long address) {
    Runnable check =
        () -> {
          if (Chunk.checksumOf(address, chunk.storedBytes()) != chunk.checksum()) {
            throw damage(
                "the %d bytes at offset %d fail their checksum"
                    .formatted(chunk.storedBytes(), chunk.offset()));
          }
        };
    readAnyCopy(chunk.offset(), Memory.asByteBuffer(address, chunk.storedBytes()), () -> {}, check);
  }

  private SheafException unreadable(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return damage("it is missing");
    }
    return new SheafException(
        ErrorCode.IO_ERROR, "Cannot read segment file " + path + ": " + cause, cause);
  }
}
