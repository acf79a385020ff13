package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Numbers a column's values in the order in which they first appear.
final class FirstRows {
  private static final int STEP_ROWS = 1024;
  private static final long TAG = -1L << 32;

  /// If most of so many rows are distinct, all are counted before a large table is built in vain.
  private static final int TRIAL_ROWS = 16 * STEP_ROWS;

  private final FlatVector column;
  private final Workspace workspace;
  private final long[] hashes = new long[STEP_ROWS];

  /// A slot is the upper half of a hash above an id plus one, or zero.
  private Buffer slots;

  private int slotBits;
  private int[] rowOfId = new int[STEP_ROWS];
  private int count;

  FirstRows(FlatVector column, Workspace workspace) {
    this.column = column;
    this.workspace = workspace;
    this.slots = workspace.newBuffer();
  }

  /// Writes each row's number as an int, and returns the first row of each. Null if there are more
  /// than `limit`, or are likely to be.
  int @Nullable [] number(long ids, int limit, LongSupplier estimate) {
    try {
      for (int from = 0; from < column.length(); from += STEP_ROWS) {
        if (from == TRIAL_ROWS
            && count > from / 2
            && limit < column.length()
            && (double) estimate.getAsLong() > 1.1 * limit) {
          return null;
        }
        int rows = hash(from);
        makeRoom(rows);
        for (int i = 0; i < rows; i++) {
          Memory.putInt(
              ids + 4L * (from + i), column.isNull(from + i) ? 0 : idOf(from + i, hashes[i]));
        }
        if (count > limit) {
          return null;
        }
      }
      return Arrays.copyOf(rowOfId, count);
    } finally {
      slots.release();
    }
  }

  /// Returns how many rows it took.
  private int hash(int from) {
    int rows = Math.min(STEP_ROWS, column.length() - from);
    if (column instanceof BytesVector strings) {
      for (int i = 0; i < rows; i++) {
        hashes[i] = Hashes.ofViewInMemory(strings.view(from + i));
      }
    } else {
      Arrays.fill(hashes, 0);
      Hashes.combine(hashes, column.slice(from, rows), workspace.kernels());
    }
    return rows;
  }

  private int idOf(int row, long hash) {
    long last = (1L << slotBits) - 1;
    for (long index = hash >>> -slotBits; ; index = (index + 1) & last) {
      long slot = Memory.getLong(slots.address() + 8 * index);
      if (slot == 0) {
        rowOfId[count++] = row;
        Memory.putLong(slots.address() + 8 * index, (hash & TAG) | count);
        return count - 1;
      }
      if (((slot ^ hash) & TAG) == 0 && equal(row, rowOfId[(int) slot - 1])) {
        return (int) slot - 1;
      }
    }
  }

  private boolean equal(int row, int other) {
    if (column instanceof BytesVector strings) {
      return Views.equal(strings.view(row), strings.view(other));
    }
    return column instanceof IntegerVector integers
        ? integers.getLong(row) == integers.getLong(other)
        : Rows.compare(column, row, column, other) == 0;
  }

  private void makeRoom(int rows) {
    if (2L * (count + rows) <= 1L << slotBits) {
      return;
    }
    Buffer old = slots;
    long oldBytes = count == 0 ? 0 : 8L << slotBits;
    slotBits = Integer.SIZE + 1 - Integer.numberOfLeadingZeros(count + rows);
    slots = workspace.newBuffer();
    long address = slots.reserveZeroed(8L << slotBits);
    for (long at = 0; at < oldBytes; at += Long.BYTES) {
      long slot = Memory.getLong(old.address() + at);
      long index = slot >>> -slotBits;
      while (slot != 0 && Memory.getLong(address + 8 * index) != 0) {
        index = (index + 1) & ((1L << slotBits) - 1);
      }
      Memory.putLong(address + 8 * index, Memory.getLong(address + 8 * index) | slot);
    }
    old.release();
    rowOfId = Arrays.copyOf(rowOfId, 1 << (slotBits - 1));
  }
}
