package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Groups whose one key ascends within each batch, and is in no other's range, as sorted input has
/// it, so that none has to be looked for. Each batch's groups are a chunk of rows, laid out as in
/// [IndexedRows]. A group may have a row in several chunks, but only at their ends.
final class OrderedTable implements GroupTable {
  private final Packing packing;
  private final int rowBytes;
  private final Workspace workspace;
  private final Blobs blobs;
  private final Buffer keyRows;
  private final Buffer found;
  private final List<Chunk> chunks = new ArrayList<>();
  private final NavigableMap<Long, Long> lastKeyByFirst = new TreeMap<>();

  /// Rows whose keys ascend. Those before `first` have been merged into an earlier chunk.
  record Chunk(Buffer memory, States states, int first, int end) {
    long key(int row) {
      return states.getLong(row, -1);
    }

    long firstKey() {
      return key(first);
    }

    long lastKey() {
      return key(end - 1);
    }
  }

  OrderedTable(Packing packing, int stateWords, Workspace parent) {
    this.packing = packing;
    this.rowBytes = Long.BYTES * (1 + stateWords);
    this.workspace = Spill.childOf(parent);
    this.blobs = new Blobs(workspace.memory());
    this.keyRows = workspace.newBuffer();
    this.found = workspace.newBuffer();
  }

  /// The chunks of all threads, with each group in one of them. Null, and nothing has changed, if
  /// they overlap.
  static @Nullable List<Chunk> join(List<OrderedTable> tables, Accumulators accumulators) {
    List<Chunk> all = new ArrayList<>();
    tables.forEach(table -> all.addAll(table.chunks));
    all.sort(Comparator.comparingLong(Chunk::firstKey).thenComparingLong(Chunk::lastKey));
    for (int i = 1; i < all.size(); i++) {
      if (all.get(i).firstKey() < all.get(i - 1).lastKey()) {
        return null;
      }
    }
    Groups ends = Groups.reserve(tables.getFirst().found, 2);
    Groups target = new Groups(ends.address(), 1);
    Groups source = new Groups(ends.address() + Integer.BYTES, 1);
    source.set(0, 0);
    List<Chunk> joined = new ArrayList<>();
    for (Chunk chunk : all) {
      if (joined.isEmpty() || joined.getLast().lastKey() != chunk.firstKey()) {
        joined.add(chunk);
        continue;
      }
      target.set(0, joined.getLast().end - 1);
      accumulators.merge(joined.getLast().states, target, chunk.states, source);
      if (chunk.end > 1) {
        joined.add(new Chunk(chunk.memory, chunk.states, 1, chunk.end));
      }
    }
    return joined;
  }

  @Override
  public Packing format() {
    return packing;
  }

  /// Those of the latest chunk.
  @Override
  public States states() {
    return chunks.getLast().states;
  }

  @Override
  public MemoryScope memory() {
    return workspace.memory();
  }

  /// Null, and nothing has changed, unless the keys ascend through a range that is new.
  @Nullable Groups lookUp(List<IntegerVector> keys, int rows) {
    long packed = packing.encode(keys, rows, keyRows, blobs, workspace.kernels()).address();
    long firstKey = Memory.getLong(packed);
    long lastKey = Memory.getLong(packed + 8L * (rows - 1));
    if (!ascend(packed, rows) || overlaps(firstKey, lastKey)) {
      return null;
    }
    lastKeyByFirst.merge(firstKey, lastKey, Math::max);
    Groups groups = Groups.reserve(found, rows);
    int count = collapse(packed, groups);
    Buffer memory = workspace.newBuffer();
    long address = memory.reserveZeroed((long) count * rowBytes);
    for (int row = 0; row < count; row++) {
      Memory.putLong(address + (long) row * rowBytes, Memory.getLong(packed + 8L * row));
    }
    chunks.add(
        new Chunk(memory, new States(address + Long.BYTES, rowBytes, Long.BYTES, blobs), 0, count));
    return groups;
  }

  @Override
  public void drain(GroupBatch batch, Runnable consumer) {
    for (Chunk chunk : chunks) {
      batch.show(packing, chunk.states, Groups.consecutive(found, 0, chunk.end));
      consumer.run();
      chunk.memory.release();
    }
    memory().close();
  }

  /// Moves the first key of each run to the front, tells the run of each row, and returns how many
  /// there are.
  private static int collapse(long keys, Groups runs) {
    int run = -1;
    long previous = ~Memory.getLong(keys);
    for (int row = 0; row < runs.count(); row++) {
      long key = Memory.getLong(keys + 8L * row);
      run += (int) Bits.differ(key, previous);
      Memory.putLong(keys + 8L * run, key);
      runs.set(row, run);
      previous = key;
    }
    return run + 1;
  }

  private boolean overlaps(long firstKey, long lastKey) {
    Map.Entry<Long, Long> below = lastKeyByFirst.lowerEntry(lastKey);
    return below != null && below.getValue() > firstKey;
  }

  private static boolean ascend(long keys, int rows) {
    for (int row = 1; row < rows; row++) {
      if (Memory.getLong(keys + 8L * row) < Memory.getLong(keys + 8L * row - 8)) {
        return false;
      }
    }
    return true;
  }
}
