package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;

/// Short rows that lie in the slots of an open-addressing table. Finding one and adding to it miss
/// the cache once, where [IndexedRows] miss twice. New keys cost more, so it is for keys that
/// repeat.
final class SlottedRows implements HashedRows {
  /// Half of the slots stay free, which longer rows could not afford.
  static final int LONGEST_ROW = 40;

  /// Beyond this, what is lost by spreading rows over more memory outweighs the gain.
  static final int MOST_ROWS = 1 << 19;

  /// The first word of a free slot. It is arbitrary, so that keys are unlikely to have it.
  static final long FREE = 0x9D5F3C1A7E2B6481L;

  private final int keyWords;
  private final int rowBytes;
  private final Blobs blobs;
  private final Kernels kernels;
  private final Buffer slots;
  private final long differences;
  private final long[] hashes = new long[STEP];
  private final long[] mask = new long[Bits.words(Batch.MAX_ROWS)];
  private final int[] away = new int[STEP + 16];
  private int lastSlot = -1;
  private int size;

  SlottedRows(Packing format, int stateWords, Blobs blobs, Workspace workspace) {
    this.keyWords = format.words();
    this.rowBytes = Long.BYTES * (keyWords + stateWords);
    this.blobs = blobs;
    this.kernels = workspace.kernels();
    this.slots = workspace.newBuffer();
    this.differences = workspace.newBuffer().reserve((long) Long.BYTES * STEP);
  }

  /// False if one of a batch's keys looks like a free slot.
  boolean canHold(States keys, int count) {
    kernels.match().between(keys.address(), Long.BYTES, count, FREE, FREE, mask);
    return Bits.count(mask, count) == 0;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int room() {
    return (lastSlot + 1) / 2;
  }

  @Override
  public States states() {
    return rows().skip(keyWords);
  }

  @Override
  public void lookUp(States keys, Groups found, ByteArena strings) {
    for (int from = 0; from < found.count(); from += STEP) {
      int count = Math.min(STEP, found.count() - from);
      HashedRows.hash(keys, keyWords, from, count, hashes, kernels);
      tryFirstSlots(keys.at(from, 0), found.address() + (long) Integer.BYTES * from, count);
      for (int word = 1; word < keyWords; word++) {
        compare(keys.at(from, word), word, count);
      }
      kernels.match().between(differences, Long.BYTES, count, 0, 0, mask);
      Bits.not(mask, count);
      Bits.trim(mask, count);
      for (int i = 0, missed = kernels.move().positions(mask, count, away); i < missed; i++) {
        found.set(from + away[i], search(keys, from + away[i], (int) hashes[away[i]] & lastSlot));
      }
    }
  }

  @Override
  public Run toRun(Workspace workspace) {
    long to = slots.address();
    for (int slot = 0; slot <= lastSlot; slot++) {
      long first = Memory.getLong(row(slot));
      HashedRows.copyRow(row(slot), to, rowBytes);
      to += rowBytes * Bits.differ(first, FREE);
    }
    // The slots that are left over have room for these.
    long partitions = to;
    for (int from = 0; from < size; from += STEP) {
      int count = Math.min(STEP, size - from);
      HashedRows.hash(rows(), keyWords, from, count, hashes, kernels);
      for (int i = 0; i < count; i++) {
        Memory.putByte(partitions + from + i, Run.partitionOf(hashes[i]));
      }
    }
    return new Run(slots.address(), size, rowBytes, partitions, workspace);
  }

  @Override
  public void clear(long count) {
    lastSlot = Math.toIntExact(Long.highestOneBit(4 * count - 1) - 1);
    size = 0;
    long bytes = (lastSlot + 1L) * rowBytes;
    kernels
        .move()
        .fill(FREE, Math.toIntExact(bytes / Long.BYTES), slots.reserve(bytes), Long.BYTES);
  }

  @Override
  public void release() {
    slots.release();
    lastSlot = -1;
    size = 0;
  }

  /// With no branch between these loads, the CPU waits for many of them at once.
  private void tryFirstSlots(long keys, long found, int count) {
    long first = slots.address();
    for (int i = 0; i < count; i++) {
      int slot = (int) hashes[i] & lastSlot;
      Memory.putInt(found + 4L * i, slot);
      long resident = Memory.getLong(first + (long) slot * rowBytes);
      Memory.putLong(differences + 8L * i, resident ^ Memory.getLong(keys + 8L * i));
    }
  }

  private void compare(long keys, int word, int count) {
    long first = slots.address() + 8L * word;
    for (int i = 0; i < count; i++) {
      long resident = Memory.getLong(first + (long) ((int) hashes[i] & lastSlot) * rowBytes);
      long at = differences + 8L * i;
      Memory.putLong(at, Memory.getLong(at) | (resident ^ Memory.getLong(keys + 8L * i)));
    }
  }

  private int search(States keys, int position, int start) {
    for (int slot = start; ; slot = (slot + 1) & lastSlot) {
      long row = row(slot);
      if (Memory.getLong(row) == FREE) {
        for (int word = 0; word < rowBytes / Long.BYTES; word++) {
          Memory.putLong(row + 8L * word, word < keyWords ? keys.getLong(position, word) : 0);
        }
        size++;
        return slot;
      }
      long different = 0;
      for (int word = 0; word < keyWords; word++) {
        different |= Memory.getLong(row + 8L * word) ^ keys.getLong(position, word);
      }
      if (different == 0) {
        return slot;
      }
    }
  }

  private long row(int slot) {
    return slots.address() + (long) slot * rowBytes;
  }

  private States rows() {
    return new States(slots.address(), rowBytes, Long.BYTES, blobs);
  }
}
