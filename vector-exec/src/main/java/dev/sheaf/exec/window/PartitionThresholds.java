package dev.sheaf.exec.window;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// For some partitions, a row after which no other is wanted. Used by one thread.
final class PartitionThresholds {
  private final WindowSpec spec;
  private final boolean keepsTies;
  private final KeyComparer comparer;
  private final GatheredBatch gathered;
  private final VectorBuffer flattened;
  private final SelectedBatch survivors;
  private final int[] candidates = new int[Batch.MAX_ROWS];
  private final long[] tied = new long[Bits.words(Batch.MAX_ROWS)];
  private final long[] dropped = new long[tied.length];
  private final long[] matched = new long[tied.length];
  private final RowHashes hasher;
  private long[] hashes = new long[Batch.MAX_ROWS];

  /// Open addressing: the upper half of a partition's hash, and its row plus one. A match is only a
  /// candidate, whose keys are then compared.
  private long[] slots = new long[0];

  PartitionThresholds(WindowSpec spec, boolean keepsTies, Workspace workspace) {
    this.spec = spec;
    this.hasher = new RowHashes(workspace.kernels());
    this.keepsTies = keepsTies;
    this.comparer = new KeyComparer(workspace);
    this.gathered = new GatheredBatch(workspace);
    this.flattened = workspace.newVectorBuffer();
    this.survivors = new SelectedBatch(workspace);
  }

  void clear() {
    slots = new long[0];
  }

  /// Makes the first `count` of `rows`, which are positions in `kept`, the only thresholds.
  void set(Batch kept, int[] rows, int count) {
    slots = new long[count == 0 ? 0 : 4 * Integer.highestOneBit(2 * count - 1)];
    hash(gathered.gather(kept, rows, 0, count));
    for (int i = 0; i < count; i++) {
      slots[slotOf(hashes[i])] = (hashes[i] & -1L << Integer.SIZE) | (rows[i] + 1);
    }
  }

  /// The rows that may be wanted.
  ///
  /// @param kept starts with the rows that were given to [#set]
  Batch filter(Batch batch, Batch kept) {
    if (slots.length == 0) {
      return batch;
    }
    int rows = batch.rows();
    hash(batch);
    Bits.fill(tied, rows, true);
    for (int row = 0; row < rows; row++) {
      int candidate = (int) slots[slotOf(hashes[row])] - 1;
      candidates[row] = Math.max(candidate, 0);
      if (candidate < 0) {
        Bits.clear(tied, row);
      }
    }
    Batch thresholds = gathered.gather(kept, candidates, 0, rows);
    for (int column : spec.partition()) {
      keepTied((FlatVector) thresholds.column(column), flattened.flatten(batch.column(column)));
    }
    Bits.fill(dropped, rows, false);
    for (SortKey key : spec.order()) {
      FlatVector threshold = (FlatVector) thresholds.column(key.column());
      FlatVector values = flattened.flatten(batch.column(key.column()));
      comparer.before(key, threshold, values, matched);
      Bits.and(matched, tied, rows);
      Bits.or(dropped, matched, rows);
      keepTied(threshold, values);
    }
    if (!keepsTies) {
      Bits.or(dropped, tied, rows);
    }
    Bits.not(dropped, rows);
    return survivors.select(batch, dropped);
  }

  private void keepTied(FlatVector left, FlatVector right) {
    comparer.tied(left, right, matched);
    Bits.and(tied, matched, left.length());
  }

  private void hash(Batch rows) {
    hashes = hasher.of(rows, spec.partition());
  }

  /// The slot that has this hash, or the empty one where it belongs.
  private int slotOf(long hash) {
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    while (slots[slot] != 0 && (slots[slot] ^ hash) >>> Integer.SIZE != 0) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
