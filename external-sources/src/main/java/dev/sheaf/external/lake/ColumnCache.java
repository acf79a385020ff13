package dev.sheaf.external.lake;

import dev.sheaf.exec.memory.Block;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.external.slice.TableColumn;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// The data cache: the columns of row groups, decoded, in memory that statements take back when
/// they need it.
public final class ColumnCache implements MemoryBudget.Reclaimer, AutoCloseable {
  private static final int HEAP_PARTS = 32;
  private static final int ENTRY_BYTES = 500;
  private final MemoryBudget budget;
  private final SequencedMap<Key, Column> columns = new LinkedHashMap<>(16, 0.75f, true);
  private long heldBytes;
  private long heapBytes;

  /// @param file the version of a [Blob]
  record Key(Object file, long firstRow, TableColumn column) {}

  /// Its memory stays for as long as it is held.
  static final class Column {
    private final Vector vector;
    private final Block block;
    private final long heapBytes;
    private int holders = 1;

    private Column(Vector vector, Block block) {
      this.vector = vector;
      this.block = block;
      this.heapBytes =
          ENTRY_BYTES + (vector.mayHaveNulls() ? vector.length() / (long) Byte.SIZE : 0);
    }

    Vector vector() {
      return vector;
    }
  }

  public ColumnCache(MemoryBudget budget) {
    this.budget = budget;
    budget.addReclaimer(this);
  }

  long capacity() {
    return budget.limit() / 2;
  }

  synchronized boolean has(Key key) {
    return columns.containsKey(key);
  }

  /// The caller holds it, until [#release].
  synchronized @Nullable Column find(Key key) {
    Column found = columns.get(key);
    if (found != null) {
      found.holders++;
    }
    return found;
  }

  /// Keeps a copy, which the caller holds likewise.
  ///
  /// @param entries the dictionary, if the values are codes
  Column add(Key key, FlatVector values, @Nullable FlatVector entries) {
    long valueBytes = bytesOf(values);
    Block block = budget.allocate(valueBytes + (entries == null ? 0 : bytesOf(entries)));
    FlatVector copy = copy(values, block.address());
    Column column =
        new Column(
            entries == null
                ? copy
                : new DictionaryVector(
                    new Dictionary(copy(entries, block.address() + valueBytes), false),
                    (IntegerVector) copy),
            block);
    synchronized (this) {
      if (columns.putIfAbsent(key, column) == null) {
        column.holders++;
        heldBytes += block.capacity();
        heapBytes += column.heapBytes;
      }
      for (boolean shrank = true;
          shrank
              && (heldBytes > capacity()
                  || heapBytes > Runtime.getRuntime().maxMemory() / HEAP_PARTS); ) {
        shrank = reclaim();
      }
    }
    return column;
  }

  synchronized void release(Column column) {
    if (--column.holders == 0) {
      budget.release(column.block);
    }
  }

  /// Forgets the column that was read longest ago, of those that no scan holds.
  @Override
  public synchronized boolean reclaim() {
    for (Iterator<Column> oldest = columns.values().iterator(); oldest.hasNext(); ) {
      Column column = oldest.next();
      if (column.holders == 1) {
        oldest.remove();
        heldBytes -= column.block.capacity();
        heapBytes -= column.heapBytes;
        release(column);
        return true;
      }
    }
    return false;
  }

  @Override
  public synchronized void close() {
    budget.removeReclaimer(this);
    columns.values().forEach(this::release);
    columns.clear();
  }

  private static long bytesOf(FlatVector vector) {
    long bytes = (long) vector.length() * vector.width();
    for (int row = 0; vector instanceof BytesVector strings && row < strings.length(); row++) {
      int length = Views.length(strings.view(row));
      bytes += length > Views.MAX_INLINE ? length : 0;
    }
    return Math.ceilDiv(bytes, Views.BYTES) * Views.BYTES;
  }

  private static FlatVector copy(FlatVector vector, long address) {
    long end = address + (long) vector.length() * vector.width();
    Memory.copy(vector.address(), address, end - address);
    for (int row = 0; vector instanceof BytesVector strings && row < strings.length(); row++) {
      int length = Views.length(strings.view(row));
      if (length > Views.MAX_INLINE) {
        Memory.copy(Views.data(strings.view(row)), end, length);
        Views.write(address + (long) Views.BYTES * row, end, length);
        end += length;
      }
    }
    return vector.at(address, vector.length(), vector.validity());
  }
}
