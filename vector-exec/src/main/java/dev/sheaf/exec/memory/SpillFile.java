package dev.sheaf.exec.memory;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// All that one statement spills, in one file that is opened at the first write. Space that is
/// freed is used again. Safe for many threads.
///
/// The file has no name and never outlives its process, so its index and checksums, which are the
/// [Extent]s, stay in memory.
public final class SpillFile {
  /// The disk's free space is looked at each time that the file has grown by this much.
  private static final long GROWTH_BYTES = 16 << 20;

  private static final int LARGEST_TRANSFER = 1 << 30;

  private final SpillFolder folder;
  private final Map<Long, Deque<Long>> freeOffsetsByCapacity = new HashMap<>();
  private @Nullable FileChannel channel;
  private long length;
  private long permittedLength;
  private long writtenBytes;
  private boolean closed;

  SpillFile(SpillFolder folder) {
    this.folder = folder;
  }

  public Extent write(long address, long bytes) {
    try {
      long offset = allocate(bytes);
      FileChannel file = channel();
      for (long done = 0; done < bytes; ) {
        done += file.write(piece(address, done, bytes), offset + done);
      }
      return new Extent(offset, bytes, checksum(address, bytes));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /// Copies the bytes to `address`, which has room for them.
  public void read(Extent extent, long address) {
    long bytes = extent.bytes();
    try {
      FileChannel file = channel();
      for (long done = 0; done < bytes; ) {
        int read = file.read(piece(address, done, bytes), extent.offset() + done);
        if (read < 0) {
          throw damaged();
        }
        done += read;
      }
    } catch (IOException e) {
      throw failure(e);
    }
    if (checksum(address, bytes) != extent.checksum()) {
      throw damaged();
    }
  }

  /// Lets later writes use the space. An extent is freed at most once.
  public synchronized void free(Extent extent) {
    freeOffsetsByCapacity
        .computeIfAbsent(MemoryBudget.sizeClass(extent.bytes()), _ -> new ArrayDeque<>())
        .push(extent.offset());
  }

  /// Of all writes so far, freed or not.
  public synchronized long writtenBytes() {
    return writtenBytes;
  }

  synchronized void close() {
    closed = true;
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private synchronized long allocate(long bytes) throws IOException {
    writtenBytes += bytes;
    long capacity = MemoryBudget.sizeClass(bytes);
    Deque<Long> free = freeOffsetsByCapacity.get(capacity);
    if (free != null && !free.isEmpty()) {
      return free.pop();
    }
    if (length + capacity > permittedLength) {
      folder.checkRoomFor(capacity + GROWTH_BYTES);
      permittedLength = length + capacity + GROWTH_BYTES;
    }
    length += capacity;
    return length - capacity;
  }

  private synchronized FileChannel channel() throws IOException {
    checkState(!closed, "A closed scope was asked to spill");
    if (channel == null) {
      channel = folder.openFile();
    }
    return channel;
  }

  private static int checksum(long address, long bytes) {
    CRC32C checksum = new CRC32C();
    for (long done = 0; done < bytes; done += LARGEST_TRANSFER) {
      checksum.update(piece(address, done, bytes));
    }
    return (int) checksum.getValue();
  }

  private static ByteBuffer piece(long address, long from, long bytes) {
    return Memory.asByteBuffer(address + from, (int) Math.min(bytes - from, LARGEST_TRANSFER));
  }

  private SheafException damaged() {
    return new SheafException(
        ErrorCode.CORRUPT_DATA,
        "Rows that were spilled to " + folder.path() + " came back damaged");
  }

  private SheafException failure(IOException cause) {
    return new SheafException(
        ErrorCode.IO_ERROR,
        "The statement outgrew its memory and cannot spill to %s (%s); free some disk space or raise --memory"
            .formatted(folder.path(), cause.getMessage()),
        cause);
  }
}
