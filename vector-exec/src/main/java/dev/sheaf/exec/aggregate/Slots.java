package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// An open-addressing table whose slots hold whole rows: a group's keys, and then its states. A
/// lookup thus misses the cache once. A slot whose first word is zero is free.
///
/// Slots are chosen by the top bits of the hash, so rows lie nearly in hash order. Growing, cutting
/// into partitions and merging a partition are then sweeps through memory.
final class Slots {
  /// Rows are looked up this many at a time: their slots are fetched first, all at once.
  private static final int LOOKAHEAD = 128;

  private static final long CACHED_BYTES = 256 << 10;

  private final @Nullable WideKeys wideKeys;
  private final int keyBytes;
  private final int rowBytes;
  private final long salt;
  private final Blobs blobs;
  private final Workspace workspace;
  private Buffer memory;
  private long address;
  private int capacity;
  private int size;

  /// Top bits that every hash here has in common.
  private int sharedBits;

  /// Keeps the JIT from dropping the loads that fetch slots.
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  /// @param level that of the [Grouping]. Each has its own hash, since rows that came in the order
  ///   of this table's would crowd into one corner of it.
  Slots(KeyFormat format, int stateWords, int level, Blobs blobs, Workspace workspace) {
    this.salt = level * 0x9E3779B97F4A7C15L;
    this.blobs = blobs;
    this.wideKeys = format instanceof WideKeys wide ? wide : null;
    this.keyBytes = Long.BYTES * format.words();
    this.rowBytes = keyBytes + Long.BYTES * stateWords;
    this.workspace = workspace;
    this.memory = workspace.newBuffer();
  }

  int rowBytes() {
    return rowBytes;
  }

  int size() {
    return size;
  }

  int capacity() {
    return capacity;
  }

  long row(int slot) {
    return address + (long) slot * rowBytes;
  }

  boolean isFree(int slot) {
    return Memory.getLong(row(slot)) == 0;
  }

  States statesOf(long rows) {
    return new States(rows + keyBytes, rowBytes, Long.BYTES, blobs);
  }

  long hashOf(long row) {
    long first = Memory.getLong(row);
    return wideKeys == null || salt != 0 ? Hashes.ofLong(first + salt) : first;
  }

  /// Whether the table stays at most half full with this many more rows.
  boolean hasRoomFor(int rows) {
    return 2L * (size + rows) <= capacity;
  }

  /// Empties the table, and gives it room for at least `rows`.
  void clear(long rows, int sharedBits) {
    this.capacity = Math.toIntExact(Long.highestOneBit(Math.max(8, 4 * rows - 1)));
    this.address = memory.reserveZeroed((long) capacity * rowBytes);
    this.sharedBits = sharedBits;
    this.size = 0;
  }

  /// Keeps the rows, and makes room for at least `rows` in all.
  void grow(long rows) {
    Buffer old = memory;
    long end = row(capacity);
    long first = address;
    int kept = size;
    memory = workspace.newBuffer();
    clear(rows, sharedBits);
    for (long row = first; row < end; row += rowBytes) {
      if (Memory.getLong(row) != 0) {
        int slot = home(hashOf(row));
        while (!isFree(slot)) {
          slot = (slot + 1) & (capacity - 1);
        }
        copyRow(row, row(slot));
      }
    }
    size = kept;
    old.release();
  }

  void copyRow(long from, long to) {
    for (int at = 0; at < rowBytes; at += Long.BYTES) {
      Memory.putLong(to + at, Memory.getLong(from + at));
    }
  }

  void release() {
    memory.release();
    capacity = 0;
    size = 0;
  }

  /// Finds or adds the slot of each of some keys. There must be room for them all.
  ///
  /// @param strings where new groups' long strings are copied to, unless they already last
  void lookUp(long keys, int stride, Groups found, @Nullable ByteArena strings) {
    boolean fetchFirst = (long) capacity * rowBytes > CACHED_BYTES;
    for (int from = 0; from < found.count(); from += LOOKAHEAD) {
      int to = Math.min(found.count(), from + LOOKAHEAD);
      findHomes(keys, stride, found, from, to, fetchFirst);
      if (wideKeys == null) {
        probePacked(keys, stride, found, from, to);
      } else {
        probeWide(wideKeys, keys, stride, found, from, to, strings);
      }
    }
  }

  /// Lists the slots in use among `count` from `from` on.
  Groups occupied(int from, int count, Buffer buffer) {
    Groups slots = Groups.reserve(buffer, count);
    int found = 0;
    for (int slot = from; slot < from + count; slot++) {
      slots.set(found, slot);
      found += isFree(slot) ? 0 : 1;
    }
    return new Groups(slots.address(), found);
  }

  private int home(long hash) {
    return (int) ((hash << sharedBits) >>> Long.numberOfLeadingZeros(capacity - 1));
  }

  private void findHomes(long keys, int stride, Groups homes, int from, int to, boolean fetch) {
    for (int i = from; i < to; i++) {
      homes.set(i, home(hashOf(keys + (long) i * stride)));
    }
    long sum = 0;
    for (int i = from; fetch && i < to; i++) {
      sum += Memory.getLong(row(homes.get(i)));
    }
    fetched = sum;
  }

  private void probePacked(long keys, int stride, Groups slots, int from, int to) {
    long base = address;
    long bytes = rowBytes;
    int last = capacity - 1;
    int added = 0;
    for (int i = from; i < to; i++) {
      long key = Memory.getLong(keys + (long) i * stride);
      int slot = slots.get(i);
      long resident = Memory.getLong(base + slot * bytes);
      // One test for both "found" and "free", which alternate unpredictably: the lesser is zero.
      while (Math.min(resident, resident ^ key) != 0) {
        slot = (slot + 1) & last;
        resident = Memory.getLong(base + slot * bytes);
      }
      Memory.putLong(base + slot * bytes, key);
      added += (int) ((resident - 1) >>> 63);
      slots.set(i, slot);
    }
    size += added;
  }

  private void probeWide(
      WideKeys format,
      long keys,
      int stride,
      Groups slots,
      int from,
      int to,
      @Nullable ByteArena strings) {
    for (int i = from; i < to; i++) {
      long key = keys + (long) i * stride;
      int slot = slots.get(i);
      while (Memory.getLong(row(slot)) != Memory.getLong(key) || !format.equal(row(slot), key)) {
        if (isFree(slot)) {
          format.copy(key, row(slot), strings);
          size++;
          break;
        }
        slot = (slot + 1) & (capacity - 1);
      }
      slots.set(i, slot);
    }
  }
}
