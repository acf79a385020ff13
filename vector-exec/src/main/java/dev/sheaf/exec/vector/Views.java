package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// A string's 16-byte view, by its address.
///
///     0  i32  length
///     4  up to 12 bytes: the whole string, padded with zeros
///        or, if it is longer:  4  its first 4 bytes   8  i64  the address of all of it
///
/// Sixteen zero bytes are the empty string. Reading up to [Memory#SLACK] bytes past a string's end is safe.
public final class Views {
  public static final int BYTES = 16;
  public static final int MAX_INLINE = 12;
  private static final int LONGEST_COPIED_BY_WORDS = 192;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Views() {}

  public static int length(long view) {
    return Memory.getInt(view);
  }

  /// The address of the first byte.
  public static long data(long view) {
    return length(view) <= MAX_INLINE ? view + 4 : Memory.getLong(view + 8);
  }

  public static byte[] toArray(long view) {
    return Memory.toArray(data(view), length(view));
  }

  /// Makes a view of the bytes at `data`, which a long string goes on pointing to.
  public static void write(long view, long data, int length) {
    long head = Integer.toUnsignedLong(Memory.getInt(data)) & lowBytes(Math.min(length, 4));
    // Without a branch, since lengths are unpredictable.
    long isLong = (long) (MAX_INLINE - length) >> 63;
    int rest = Math.min(Math.max(length - 4, 0), Long.BYTES);
    long tail = (data & isLong) | (Memory.getLong(data + 4) & lowBytes(rest) & ~isLong);
    Memory.putLong(view, length | head << 32);
    Memory.putLong(view + 8, tail);
  }

  /// Makes a view of a copy of the bytes.
  public static void write(long view, byte[] bytes, int offset, int length, ByteArena arena) {
    if (length >= 0 && length <= MAX_INLINE && bytes.length - offset >= MAX_INLINE) {
      long head = (long) WORDS.get(bytes, offset) & lowBytes(Math.min(length, 4));
      Memory.putLong(view, length | head << 32);
      Memory.putLong(
          view + 8, (long) WORDS.get(bytes, offset + 4) & lowBytes(Math.max(length - 4, 0)));
      return;
    }
    long data = length <= MAX_INLINE ? view + 4 : arena.allocate(length);
    Memory.copy(bytes, offset, data, length);
    write(view, data, length);
  }

  /// Brings a string's ends into the CPU's cache. The result means nothing, but must be used.
  public static int fetch(long view) {
    // Without a branch, since the point is to have many under way.
    long isLong = (long) (MAX_INLINE - length(view)) >> 63;
    long data = (Memory.getLong(view + 8) & isLong) | (view & ~isLong);
    return Memory.getByte(data)
        + Memory.getByte(data + length(view) / 2)
        + Memory.getByte(data + length(view));
  }

  public static void copy(long from, long to) {
    Memory.putLong(to, Memory.getLong(from));
    Memory.putLong(to + 8, Memory.getLong(from + 8));
  }

  /// Points a long string's view at a copy in `arena`, so that it outlives its source.
  public static void detach(long view, ByteArena arena) {
    int length = length(view);
    if (length > MAX_INLINE) {
      long copy = arena.allocate(length);
      copyOverrunning(Memory.getLong(view + 8), copy, length);
      Memory.putLong(view + 8, copy);
    }
  }

  public static boolean equal(long left, long right) {
    long head = Memory.getLong(left);
    if (head != Memory.getLong(right)) {
      return false;
    }
    long leftTail = Memory.getLong(left + 8);
    long rightTail = Memory.getLong(right + 8);
    int length = (int) head;
    return leftTail == rightTail
        || (length > MAX_INLINE && equalBytes(leftTail, rightTail, length));
  }

  /// Four words at a time, which overlap at the end, since a loop's last turn is mispredicted. The
  /// length is at least 8.
  private static boolean equalBytes(long left, long right, int length) {
    long last = (long) length - Long.BYTES;
    long differences = differences(left, right, last);
    for (long at = 0; at < last && differences == 0; at += 4 * Long.BYTES) {
      differences =
          differences(left, right, at)
              | differences(left, right, Math.min(at + Long.BYTES, last))
              | differences(left, right, Math.min(at + 2 * Long.BYTES, last))
              | differences(left, right, Math.min(at + 3 * Long.BYTES, last));
    }
    return differences == 0;
  }

  private static long differences(long left, long right, long at) {
    return Memory.getLong(left + at) ^ Memory.getLong(right + at);
  }

  public static int compare(long left, long right) {
    int leftPrefix = Integer.reverseBytes(Memory.getInt(left + 4));
    int rightPrefix = Integer.reverseBytes(Memory.getInt(right + 4));
    if (leftPrefix != rightPrefix) {
      return Integer.compareUnsigned(leftPrefix, rightPrefix);
    }
    int order = compareBytes(data(left), data(right), Math.min(length(left), length(right)));
    return order != 0 ? order : Integer.compare(length(left), length(right));
  }

  /// Compares two runs of `length` bytes, unsigned.
  public static int compareBytes(long left, long right, int length) {
    for (int at = 0; at < length; at += Long.BYTES) {
      long keep = lowBytes(Math.min(length - at, Long.BYTES));
      long leftWord = Memory.getLong(left + at) & keep;
      long rightWord = Memory.getLong(right + at) & keep;
      if (leftWord != rightWord) {
        return Long.compareUnsigned(Long.reverseBytes(leftWord), Long.reverseBytes(rightWord));
      }
    }
    return 0;
  }

  /// For where nothing follows yet. A call to copy costs more than most strings do.
  public static void copyOverrunning(long from, long to, int length) {
    if (length > LONGEST_COPIED_BY_WORDS) {
      Memory.copy(from, to, length);
      return;
    }
    for (long at = 0; at < length; at += 2 * BYTES) {
      copy(from + at, to + at);
      copy(from + at + BYTES, to + at + BYTES);
    }
  }

  /// A mask of the lowest 0 to 8 bytes.
  private static long lowBytes(int bytes) {
    return ((1L << (4 * bytes)) << (4 * bytes)) - 1;
  }
}
