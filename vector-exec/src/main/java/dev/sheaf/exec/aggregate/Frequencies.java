package dev.sheaf.exec.aggregate;

import com.google.common.math.IntMath;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Keeps each different value once, with how often it came. A row is appended as it is, and equal
/// entries are combined when the blob is full, by a table that is in the CPU's cache meanwhile.
///
/// With a limit on the counters, an entry also has a weight, and the lightest are dropped as Misra
/// and Gries do it. A count then starts from when its value was last taken in.
class Frequencies extends Collector {
  static final int UNLIMITED = Integer.MAX_VALUE;

  private static final int LEAST_COMPACTED_BYTES = 1000;

  private final int counters;
  private final int countBytes;
  private final ConstantVector one;
  private final Buffer scratch;
  private final long view;

  /// @param recipe for the value, its count and, if the counters are limited, its weight
  Frequencies(Recipe recipe, int counters, Workspace workspace) {
    super(recipe, LEAST_COMPACTED_BYTES, workspace);
    this.counters = counters;
    this.countBytes = (records.columns() - 1) * Records.LONG_FIELD_BYTES;
    this.one = workspace.newVectorBuffer().constant(Value.of(1), PhysicalType.INTEGER, 1);
    this.scratch = workspace.newBuffer();
    this.view = workspace.newBuffer().reserve(Views.BYTES);
  }

  static List<DataType> columnsFor(DataType value, int counters) {
    return counters == UNLIMITED
        ? List.of(value, DataType.BIGINT)
        : List.of(value, DataType.BIGINT, DataType.BIGINT);
  }

  /// A second column, if there is one, tells how many rows each stands for.
  @Override
  public void add(States states, Groups groups, Batch values) {
    Vector counts = values.columnCount() > 1 ? values.column(1) : one.slice(0, values.rows());
    super.add(states, groups, Batch.of(values.rows(), List.of(values.column(0), counts, counts)));
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    for (int i = 0; i < groups.count(); i++) {
      var _ = combine(states.at(groups.get(i), 0));
    }
    return super.results(states, groups, into);
  }

  @Override
  void compact(Blobs blobs, long word) {
    int entries = combine(word);
    if (entries > counters) {
      dropLightest(word, entries);
    }
  }

  /// Returns how many entries are left.
  private int combine(long word) {
    int most = Blobs.length(word) / (Integer.BYTES + countBytes);
    if (most <= 1) {
      return most;
    }
    int last = IntMath.ceilingPowerOfTwo(most + most / 2) - 1;
    long table = scratch.reserveZeroed(4L * (last + 1));
    long start = Blobs.data(word);
    long kept = start;
    int entries = 0;
    for (long at = start, end = at + Blobs.length(word); at < end; ) {
      int valueBytes = records.fieldBytes(0, at);
      Views.write(view, at, valueBytes);
      int slot = (int) Hashes.ofViewInMemory(view) & last;
      // A slot holds an entry's offset plus one, or 0 if it is free.
      int found = Memory.getInt(table + 4L * slot);
      while (found != 0 && !sameValue(start + found - 1, at, valueBytes)) {
        slot = (slot + 1) & last;
        found = Memory.getInt(table + 4L * slot);
      }
      if (found == 0) {
        Memory.putInt(table + 4L * slot, (int) (kept - start) + 1);
        kept = keep(at, kept, valueBytes + countBytes);
        entries++;
      } else {
        for (int i = valueBytes + 1; i < valueBytes + countBytes; i += Records.LONG_FIELD_BYTES) {
          Count.increase(start + found - 1 + i, Memory.getLong(at + i));
        }
      }
      at += valueBytes + countBytes;
    }
    Blobs.shorten(word, kept - start);
    return entries;
  }

  private boolean sameValue(long entry, long other, int valueBytes) {
    return records.fieldBytes(0, entry) == valueBytes
        && Views.compareBytes(entry, other, valueBytes) == 0;
  }

  private void dropLightest(long word, int entries) {
    long start = Blobs.data(word);
    long weights = scratch.reserve(8L * entries);
    long at = start;
    for (int i = 0; i < entries; i++) {
      at += records.fieldBytes(0, at) + countBytes;
      Memory.putLong(weights + 8L * i, Memory.getLong(at - Long.BYTES));
    }
    long cut = Quickselect.select(weights, entries, entries - counters - 1);
    // Those that come to nothing fill the spare counters, so that there are always values to show.
    int spare = 0;
    for (int i = entries - counters; i < entries; i++) {
      spare += Memory.getLong(weights + 8L * i) == cut ? 1 : 0;
    }
    long kept = start;
    at = start;
    for (int i = 0; i < entries; i++) {
      int bytes = records.fieldBytes(0, at) + countBytes;
      long weight = Memory.getLong(at + bytes - Long.BYTES) - cut;
      if (weight > 0 || (weight == 0 && spare-- > 0)) {
        kept = keep(at, kept, bytes);
        Memory.putLong(kept - Long.BYTES, weight);
      }
      at += bytes;
    }
    Blobs.shorten(word, kept - start);
  }

  /// Returns the end of the kept entries.
  private static long keep(long entry, long kept, int bytes) {
    if (entry != kept) {
      Records.copy(entry, kept, bytes);
    }
    return kept + bytes;
  }
}
