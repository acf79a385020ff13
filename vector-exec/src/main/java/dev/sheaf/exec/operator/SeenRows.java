package dev.sheaf.exec.operator;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// A set of whole rows, in memory, that many threads add to. NULL equals NULL in it.
final class SeenRows {
  private static final int STRIPE_BITS = 4;
  private static final int STRIPES = 1 << STRIPE_BITS;
  private static final int FIRST_SLOTS = 32;

  private final List<DataType> types;
  private final Workspace workspace;
  private final Stripe[] stripes = new Stripe[STRIPES];

  SeenRows(List<DataType> types, Workspace workspace) {
    this.types = types;
    this.workspace = workspace;
    Arrays.setAll(stripes, _ -> new Stripe());
  }

  /// One thread's way in.
  final class Sieve {
    private final LazyColumns flattened;
    private final GatheredBatch gathered;
    private final SelectedBatch selected;
    private final long[] fresh = new long[Bits.words(Batch.MAX_ROWS)];
    private final FlatVector[] columns = new FlatVector[types.size()];
    private final List<Integer> everyColumn = IntStream.range(0, types.size()).boxed().toList();
    private final RowHashes hasher = new RowHashes(workspace.kernels());
    private long[] hashes = new long[0];
    private int[] positions = new int[0];

    Sieve(Workspace scratch) {
      this.flattened = new LazyColumns(scratch);
      this.gathered = new GatheredBatch(scratch);
      this.selected = new SelectedBatch(scratch);
    }

    /// Adds a batch, and returns those of its rows that were not in the set, each once.
    Batch add(Batch batch) {
      int rows = batch.rows();
      if (positions.length < rows) {
        positions = new int[rows];
      }
      hashes = hasher.of(batch, everyColumn);
      Arrays.setAll(columns, i -> flattened.buffer(i).flatten(batch.column(i)));
      int[] ends = orderByStripe(rows);
      Batch flat = Batch.of(rows, Arrays.asList(columns));
      Bits.fill(fresh, rows, false);
      for (int stripe = 0, start = 0; stripe < STRIPES; start = ends[stripe++]) {
        if (start < ends[stripe]) {
          stripes[stripe].add(this, flat, start, ends[stripe]);
        }
      }
      return selected.select(flat, fresh);
    }

    /// Fills [#positions], and returns where each stripe's end.
    private int[] orderByStripe(int rows) {
      int[] next = new int[STRIPES + 1];
      for (int row = 0; row < rows; row++) {
        hashes[row] = Hashes.ofLong(hashes[row]);
        next[(int) (hashes[row] & (STRIPES - 1)) + 1]++;
      }
      for (int stripe = 0; stripe < STRIPES; stripe++) {
        next[stripe + 1] += next[stripe];
      }
      for (int row = 0; row < rows; row++) {
        positions[next[(int) (hashes[row] & (STRIPES - 1))]++] = row;
      }
      return next;
    }
  }

  /// The rows whose hashes end alike. A slot has the upper half of a hash, then a row's number
  /// counted from 1.
  private final class Stripe {
    private final ColumnsBuilder rows = new ColumnsBuilder(types, workspace);
    private final FlatVector[] stored = new FlatVector[types.size()];
    private Buffer slots = workspace.newBuffer();
    private long slotCount;

    /// New rows move to the front of the sieve's positions, where they are compared until they are
    /// copied.
    synchronized void add(Sieve sieve, Batch batch, int start, int end) {
      int known = rows.rows();
      makeRoom((long) known + end - start);
      int added = 0;
      for (int at = start; at < end; at++) {
        int row = sieve.positions[at];
        long tag = sieve.hashes[row] >>> 32;
        for (long slot = tag & (slotCount - 1); ; slot = (slot + 1) & (slotCount - 1)) {
          long entry = Memory.getLong(slots.address() + 8 * slot);
          if (entry == 0) {
            sieve.positions[start + added++] = row;
            Memory.putLong(slots.address() + 8 * slot, tag << 32 | (known + added));
            sieve.fresh[row >>> 6] |= 1L << row;
            break;
          }
          int other = (int) entry - 1;
          if (entry >>> 32 == tag
              && (other < known
                  ? equal(sieve.columns, row, stored, other)
                  : equal(
                      sieve.columns, row, sieve.columns, sieve.positions[start + other - known]))) {
            break;
          }
        }
      }
      if (added > 0) {
        rows.append(sieve.gathered.gather(batch, sieve.positions, start, added));
        Batch all = rows.build();
        Arrays.setAll(stored, i -> (FlatVector) all.column(i));
      }
    }

    private void makeRoom(long entries) {
      if (2 * entries <= slotCount) {
        return;
      }
      long count = Math.max(FIRST_SLOTS, Long.highestOneBit(entries) * 4);
      Buffer larger = workspace.newBuffer();
      long address = larger.reserveZeroed(8 * count);
      for (long old = 0; old < slotCount; old++) {
        long entry = Memory.getLong(slots.address() + 8 * old);
        if (entry != 0) {
          long slot = (entry >>> 32) & (count - 1);
          while (Memory.getLong(address + 8 * slot) != 0) {
            slot = (slot + 1) & (count - 1);
          }
          Memory.putLong(address + 8 * slot, entry);
        }
      }
      slots.release();
      slots = larger;
      slotCount = count;
    }
  }

  private static boolean equal(FlatVector[] left, int leftRow, FlatVector[] right, int rightRow) {
    for (int i = 0; i < left.length; i++) {
      boolean isNull = left[i].isNull(leftRow);
      if (isNull != right[i].isNull(rightRow)
          || (!isNull && Rows.compare(left[i], leftRow, right[i], rightRow) != 0)) {
        return false;
      }
    }
    return true;
  }
}
