package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Groups whose packed keys are few enough to be indexes: no hashing, no probing, no stored keys.
final class ArrayTable implements GroupTable {
  private static final long CACHED_BYTES = 4 << 20;
  private static final int WORDS_PER_LINE = 8;
  private static final int ROWS_PER_TALLIED_GROUP = 16;

  private final Packing packing;
  private final Kernels kernels;
  private final MemoryScope memory;
  private final Buffer indexes;

  /// A bit for each slot that has had a row.
  private final long occupied;

  private final States states;
  private final int slots;

  /// Whether the states fit the CPU's cache.
  private final boolean cached;

  /// Keeps the JIT from dropping the loads of [#fetch].
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  private int occupiedCount;

  ArrayTable(Packing packing, int stateWords, Workspace workspace) {
    this.packing = packing;
    this.kernels = workspace.kernels();
    this.slots = Math.toIntExact(packing.slots());
    this.memory = workspace.memory().newChild();
    this.indexes = memory.newBuffer();
    Blobs blobs = new Blobs(memory);
    this.occupied = memory.newBuffer().reserveZeroed(8L * Bits.words(slots));
    this.cached = 8L * slots * stateWords <= CACHED_BYTES;
    long slotBytes = 8L * (cached ? stateWords : paddedWords(stateWords));
    long first = memory.newBuffer().reserveZeroed(slotBytes * slots);
    this.states =
        cached
            ? new States(first, Long.BYTES, 8L * slots, blobs)
            : new States(first, slotBytes, Long.BYTES, blobs);
  }

  /// The words of a large table's slot, such that a short one never straddles two cache lines.
  static int paddedWords(int stateWords) {
    return stateWords < 1 || stateWords > WORDS_PER_LINE
        ? stateWords
        : IntMath.ceilingPowerOfTwo(stateWords);
  }

  @Override
  public Packing format() {
    return packing;
  }

  @Override
  public States states() {
    return states;
  }

  @Override
  public MemoryScope memory() {
    return memory;
  }

  int slots() {
    return slots;
  }

  Groups lookUp(List<IntegerVector> keys, int rows) {
    long half = 4L * rows + Memory.SLACK;
    Groups groups = new Groups(indexes.reserve(2 * half), rows);
    packing.pack(keys, rows, 0, Integer.BYTES, groups.address(), groups.address() + half, kernels);
    int[] few =
        packing.positionsWithin(
            keys, Math.min(kernels.group().maxGroups(), rows / ROWS_PER_TALLIED_GROUP));
    if (few != null) {
      return occupyTallied(groups.tallied(few, kernels));
    }
    if (!cached) {
      fetch(groups);
    }
    if (slots > Batch.MAX_ROWS) {
      for (int row = 0; row < rows; row++) {
        occupy(groups.get(row));
      }
    } else if (occupiedCount < slots) {
      for (int row = 0; row < rows; row++) {
        occupyIfNew(groups.get(row));
      }
    }
    return groups;
  }

  /// Marks which of up to a batch of slots, from `from` on, are in use.
  void occupied(int from, int count, Selection selection) {
    Bits.load(occupied, from, count, selection.mask());
    selection.update(count);
  }

  @Override
  public void drain(GroupBatch batch, Runnable consumer) {
    Selection selection = new Selection(kernels);
    for (int from = 0; from < slots; from += Batch.MAX_ROWS) {
      occupied(from, Math.min(Batch.MAX_ROWS, slots - from), selection);
      if (!selection.isEmpty()) {
        batch.show(packing, states, from, selection);
        consumer.run();
      }
    }
    memory.close();
  }

  /// The less that depends on a load, the more of them the CPU waits for at once. So these are over
  /// twice as quick as an aggregate's own, which then find their states in the cache.
  private void fetch(Groups groups) {
    long sum = 0;
    for (int row = 0; row < groups.count(); row++) {
      sum += states.getLong(groups.get(row), 0);
    }
    fetched = sum;
  }

  private void occupy(int slot) {
    long word = occupied + 8L * (slot >>> 6);
    Memory.putLong(word, Memory.getLong(word) | 1L << slot);
  }

  private Groups occupyTallied(Groups groups) {
    for (int slot : requireNonNull(groups.tally()).groups()) {
      occupyIfNew(slot);
    }
    return groups;
  }

  /// With few slots, writing their bits again and again would make each row wait for the last.
  private void occupyIfNew(int slot) {
    if ((Memory.getLong(occupied + 8L * (slot >>> 6)) & 1L << slot) == 0) {
      occupy(slot);
      occupiedCount++;
    }
  }
}
