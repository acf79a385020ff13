package dev.sheaf.exec.aggregate;

import com.google.common.math.IntMath;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryScope;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/// Off-heap room for the parts of states that vary in size, for one thread at a time.
///
/// A blob is one run of bytes that holds no address, so any can be spilled as it is. It is known by
/// the address of the state's word that points to it, and that word is zero while there is none.
///
///     0  i32  length
///     4  i32  capacity, which is a power of two unless it is large
///     8       the bytes
final class Blobs {
  static final int HEADER_BYTES = 8;

  private static final int SMALLEST = 16;
  private static final int LARGEST = 1 << 30;

  /// A larger blob is a block of its own, which goes back to the budget when it is outgrown.
  private static final int LARGEST_SHARED = 64 << 10;

  private final MemoryScope memory;
  private final ByteArena small;
  private final Map<Long, Buffer> large = new HashMap<>();

  /// For each power of two, the first of a chain of outgrown pieces.
  private final long[] free = new long[Integer.numberOfTrailingZeros(LARGEST_SHARED) + 1];

  Blobs(MemoryScope memory) {
    this.memory = memory;
    this.small = new ByteArena(memory);
  }

  static boolean exists(long word) {
    return Memory.getLong(word) != 0;
  }

  static int length(long word) {
    return exists(word) ? Memory.getInt(Memory.getLong(word)) : 0;
  }

  /// Changes when the blob grows.
  static long data(long word) {
    return Memory.getLong(word) + HEADER_BYTES;
  }

  /// Whether so many more bytes fit without moving it.
  static boolean hasRoom(long word, long bytes) {
    long header = Memory.getLong(word);
    return header != 0 && Memory.getInt(header) + bytes <= Memory.getInt(header + 4);
  }

  /// Makes the blob longer, and returns the address of its new bytes.
  long append(long word, long bytes) {
    int length = length(word);
    return resize(word, length + bytes) + length;
  }

  /// [#append], for a blob that has the room.
  static long extend(long word, int bytes) {
    long header = Memory.getLong(word);
    int length = Memory.getInt(header);
    Memory.putInt(header, length + bytes);
    return header + HEADER_BYTES + length;
  }

  static void shorten(long word, long bytes) {
    Memory.putInt(Memory.getLong(word), (int) bytes);
  }

  /// Replaces the contents with bytes from elsewhere.
  void set(long word, long address, int bytes) {
    Memory.copy(address, resize(word, bytes), bytes);
  }

  /// Sets the length, keeping the bytes that were there, and returns their address.
  long resize(long word, long bytes) {
    long header = reserve(word, bytes);
    Memory.putInt(header, (int) bytes);
    return header + HEADER_BYTES;
  }

  /// Makes room for so many bytes in all, and returns the address of the header.
  long reserve(long word, long bytes) {
    long header = Memory.getLong(word);
    return header != 0 && bytes <= Memory.getInt(header + 4) ? header : move(word, bytes);
  }

  /// Invalidates every blob.
  void reset() {
    large.values().forEach(Buffer::release);
    large.clear();
    small.reset();
    Arrays.fill(free, 0);
  }

  void release() {
    reset();
    small.release();
  }

  private long move(long word, long bytes) {
    if (bytes > LARGEST) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "An aggregate would keep more than 1 GiB for one group; use an approximate one, or more groups");
    }
    long old = Memory.getLong(word);
    int oldCapacity = old == 0 ? 0 : Memory.getInt(old + 4);
    int capacity =
        bytes <= LARGEST_SHARED
            ? IntMath.ceilingPowerOfTwo(Math.max(SMALLEST, (int) bytes))
            : Math.clamp(2L * oldCapacity, (int) bytes, LARGEST);
    long header = allocate(capacity);
    Memory.putInt(header, 0);
    if (old != 0) {
      Memory.copy(old, header, HEADER_BYTES + (long) Memory.getInt(old));
      free(old, oldCapacity);
    }
    Memory.putInt(header + 4, capacity);
    Memory.putLong(word, header);
    return header;
  }

  private long allocate(int capacity) {
    if (capacity > LARGEST_SHARED) {
      Buffer buffer = memory.newBuffer();
      large.put(buffer.reserve(HEADER_BYTES + (long) capacity), buffer);
      return buffer.address();
    }
    int sizeClass = Integer.numberOfTrailingZeros(capacity);
    long piece = free[sizeClass];
    if (piece == 0) {
      return small.allocate(HEADER_BYTES + (long) capacity);
    }
    free[sizeClass] = Memory.getLong(piece);
    return piece;
  }

  /// The piece may be of another object, which then outlives this one's next reset.
  private void free(long piece, int capacity) {
    if (capacity <= LARGEST_SHARED) {
      int sizeClass = Integer.numberOfTrailingZeros(capacity);
      Memory.putLong(piece, free[sizeClass]);
      free[sizeClass] = piece;
    } else if (large.containsKey(piece)) {
      large.remove(piece).release();
    }
  }
}
