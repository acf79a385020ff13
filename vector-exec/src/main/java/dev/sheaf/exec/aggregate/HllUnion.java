package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.sketch.Hll;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;

/// The aggregates on [Hll] sketches. Word 0 is a blob: a hash table of the hashes while there are
/// few, in which zero is a free slot, and then the registers. Word 1 is the number of hashes, or
/// -1.
///
/// Word 2 is a queue of hashes that are yet to be added. The sketches of many groups do not fit the
/// CPU's cache, but the ends of their queues do.
final class HllUnion implements Accumulator {
  private static final long DENSE = -1;

  private static final int LEAST_TO_QUEUE = 16;
  private static final int QUEUED_BYTES = 8 << 10;
  private static final int CACHE_LINE = 64;

  private final boolean takesValues;
  private final boolean givesSketches;
  private final Kernels kernels;
  private final RowHashes hasher;
  private final VectorBuffer flat;
  private final TextBuilder out = new TextBuilder();
  private long[] listed = new long[0];

  /// Keeps the JIT from dropping the loads that fetch.
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  HllUnion(AggregateFunction function, Workspace workspace) {
    this.takesValues =
        function == AggregateFunction.APPROX_COUNT_DISTINCT
            || function == AggregateFunction.HLL_AGG;
    this.givesSketches =
        function == AggregateFunction.HLL_AGG || function == AggregateFunction.HLL_UNION;
    this.kernels = workspace.kernels();
    this.hasher = new RowHashes(kernels);
    this.flat = workspace.newVectorBuffer();
  }

  @Override
  public int words() {
    return 3;
  }

  @Override
  public boolean isBlob(int word) {
    return word != 1;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    int rows = groups.count();
    if (takesValues) {
      long[] hashes = hasher.of(List.of(values.column(0)), rows);
      for (int row = 0; row < rows; row++) {
        hashes[row] = Hll.hash(hashes[row]);
      }
      for (int row = 0; row < rows; row++) {
        offer(states, groups.get(row), hashes[row]);
      }
      return;
    }
    BytesVector sketches = (BytesVector) flat.flatten(values.column(0));
    for (int row = 0; row < rows; row++) {
      long sketch = Views.data(sketches.view(row));
      int bytes = Views.length(sketches.view(row)) - Hll.HEADER_BYTES;
      addAll(states, groups.get(row), Hll.isDense(sketch), sketch + Hll.HEADER_BYTES, bytes);
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      long word = from.at(sources.get(i), 0);
      long count = from.getLong(sources.get(i), 1);
      int target = targets.get(i);
      if (count != 0 && into.getLong(target, 1) == 0) {
        into.blobs().set(into.at(target, 0), Blobs.data(word), Blobs.length(word));
        into.putLong(target, 1, count);
      } else {
        addAll(into, target, count == DENSE, Blobs.data(word), Blobs.length(word));
      }
      long queue = from.at(sources.get(i), 2);
      addAll(into, target, false, Blobs.data(queue), Blobs.length(queue));
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      emptyQueue(states, groups.get(i));
      long word = states.at(groups.get(i), 0);
      long count = states.getLong(groups.get(i), 1);
      if (!givesSketches) {
        results.set(i, count == DENSE ? Hll.estimate(Blobs.data(word)) : count);
      } else if (count == DENSE) {
        byte[] registers = Memory.toArray(Blobs.data(word), Hll.REGISTERS);
        results.copyBytes(i, Hll.start(out.clear(), true).append(registers, 0, registers.length));
      } else {
        int found = list(word);
        Arrays.sort(listed, 0, found);
        Hll.start(out.clear(), false);
        for (int hash = 0; hash < found; hash++) {
          Hll.appendHash(out, listed[hash]);
        }
        results.copyBytes(i, out);
      }
    }
    return givesSketches ? results.asBytes() : results.asIntegers(kernels);
  }

  private void offer(States states, int group, long hash) {
    long count = states.getLong(group, 1);
    if (count != DENSE && count < LEAST_TO_QUEUE) {
      add(states, group, hash);
      return;
    }
    long queue = states.at(group, 2);
    if (!Blobs.hasRoom(queue, Long.BYTES)) {
      if (Blobs.length(queue) >= (count == DENSE ? QUEUED_BYTES : count * Long.BYTES)) {
        emptyQueue(states, group);
      }
      states.blobs().reserve(queue, Blobs.length(queue) + (long) Long.BYTES * LEAST_TO_QUEUE);
    }
    Memory.putLong(Blobs.extend(queue, Long.BYTES), hash);
  }

  private void emptyQueue(States states, int group) {
    long queue = states.at(group, 2);
    if (Blobs.length(queue) > 0) {
      fetch(states.at(group, 0));
      addAll(states, group, false, Blobs.data(queue), Blobs.length(queue));
      Blobs.shorten(queue, 0);
    }
  }

  /// Brings a sketch into the CPU's cache in order, which is far quicker than at random.
  private void fetch(long word) {
    long sum = 0;
    for (int at = 0; at < Blobs.length(word); at += CACHE_LINE) {
      sum += Memory.getByte(Blobs.data(word) + at);
    }
    fetched = sum;
  }

  private void addAll(States states, int group, boolean dense, long body, int bytes) {
    if (dense) {
      if (states.getLong(group, 1) != DENSE) {
        makeDense(states, group);
      }
      Hll.mergeRegisters(Blobs.data(states.at(group, 0)), body);
      return;
    }
    for (long at = body; at < body + bytes; at += Long.BYTES) {
      if (Memory.getLong(at) != 0) {
        add(states, group, Memory.getLong(at));
      }
    }
  }

  private void add(States states, int group, long hash) {
    long word = states.at(group, 0);
    long count = states.getLong(group, 1);
    if (count == DENSE) {
      Hll.addToRegisters(Blobs.data(word), hash);
    } else if (count == 0 || Memory.getLong(slotOf(word, hash)) == 0) {
      insert(states, group, hash);
    }
  }

  private void insert(States states, int group, long hash) {
    long word = states.at(group, 0);
    long count = states.getLong(group, 1);
    if (count == Hll.MAX_HASHES) {
      makeDense(states, group);
      Hll.addToRegisters(Blobs.data(word), hash);
      return;
    }
    int slots = Blobs.length(word) / Long.BYTES;
    if (2 * count >= slots) {

      int found = clear(states, word, Long.BYTES * Math.clamp(4L * slots, 2, 2 * Hll.MAX_HASHES));
      for (int i = 0; i < found; i++) {
        Memory.putLong(slotOf(word, listed[i]), listed[i]);
      }
    }
    Memory.putLong(slotOf(word, hash), hash);
    states.putLong(group, 1, count + 1);
  }

  private void makeDense(States states, int group) {
    long word = states.at(group, 0);
    int found = clear(states, word, Hll.REGISTERS);
    for (int i = 0; i < found; i++) {
      Hll.addToRegisters(Blobs.data(word), listed[i]);
    }
    states.putLong(group, 1, DENSE);
  }

  /// Lists the table's hashes, and replaces it with zeros.
  private int clear(States states, long word, int bytes) {
    int found = list(word);
    Memory.fill(states.blobs().resize(word, bytes), bytes, (byte) 0);
    return found;
  }

  private int list(long word) {
    int slots = Blobs.length(word) / Long.BYTES;
    listed = listed.length < slots ? new long[slots] : listed;
    int found = 0;
    for (int slot = 0; slot < slots; slot++) {
      listed[found] = Memory.getLong(Blobs.data(word) + 8L * slot);
      found += listed[found] != 0 ? 1 : 0;
    }
    return found;
  }

  /// The slot that has the hash, or else the free one where it belongs.
  private static long slotOf(long word, long hash) {
    long table = Blobs.data(word);
    int bytes = Blobs.length(word);
    long at = hash & (bytes - Long.BYTES);
    while (Memory.getLong(table + at) != hash && Memory.getLong(table + at) != 0) {
      at = (at + Long.BYTES) & (bytes - 1);
    }
    return table + at;
  }
}
