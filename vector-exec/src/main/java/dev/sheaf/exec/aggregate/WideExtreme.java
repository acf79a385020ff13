package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;

/// The minimum or maximum of strings or 128-bit integers.
///
/// The state is the address of a cell: the value's 16 bytes, the room for a long string's bytes,
/// and then that room. A cell is replaced only when outgrown, so ascending input leaves no litter.
final class WideExtreme implements Accumulator {
  private static final int VALUE_BYTES = 16;
  private static final int HEADER_BYTES = VALUE_BYTES + Long.BYTES;

  private final boolean strings;
  private final int better;
  private final ByteArena cells;
  private final VectorBuffer flat;
  private final VectorBuffer widened;

  WideExtreme(PhysicalType type, boolean greatest, Workspace workspace) {
    this.strings = type == PhysicalType.BYTES;
    this.better = greatest ? 1 : -1;
    this.cells = new ByteArena(workspace.memory());
    this.flat = workspace.newVectorBuffer();
    this.widened = workspace.newVectorBuffer();
  }

  @Override
  public int words() {
    return 1;
  }

  @Override
  public void add(States states, Groups groups, Vector values) {
    long address = sixteenBytesEach(values);
    for (int row = 0; row < groups.count(); row++) {
      offer(states.at(groups.get(row), 0), address + (long) VALUE_BYTES * row);
    }
  }

  @Override
  public void add(States states, int group, Vector values) {
    long address = sixteenBytesEach(values);
    long best = address;
    for (int row = 1; row < values.length(); row++) {
      long value = address + (long) VALUE_BYTES * row;
      best = beats(value, best) ? value : best;
    }
    offer(states.at(group, 0), best);
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      long word = into.at(targets.get(i), 0);
      long cell = Memory.getLong(from.at(sources.get(i), 0));
      if (cell != 0 && (Memory.getLong(word) == 0 || beats(cell, Memory.getLong(word)))) {
        Memory.putLong(word, cell);
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    int count = groups.count();
    long address = into.reserve(count, VALUE_BYTES);
    Memory.fill(address, (long) count * VALUE_BYTES, (byte) 0);
    long[] validity = into.validity(count);
    Bits.fill(validity, count, false);
    for (int i = 0; i < count; i++) {
      long cell = Memory.getLong(states.at(groups.get(i), 0));
      if (cell != 0) {
        Views.copy(cell, address + (long) VALUE_BYTES * i);
        Bits.set(validity, i);
      }
    }
    return strings
        ? new BytesVector(address, count, validity)
        : new WideVector(address, count, validity);
  }

  private long sixteenBytesEach(Vector values) {
    FlatVector vector = flat.flatten(values);
    return strings ? vector.address() : widened.widen(vector).address();
  }

  private boolean beats(long value, long other) {
    if (strings) {
      return Integer.signum(Views.compare(value, other)) == better;
    }
    int order = Long.compare(Memory.getLong(value + 8), Memory.getLong(other + 8));
    order = order != 0 ? order : Long.compareUnsigned(Memory.getLong(value), Memory.getLong(other));
    return Integer.signum(order) == better;
  }

  private void offer(long word, long value) {
    long cell = Memory.getLong(word);
    if (cell != 0 && !beats(value, cell)) {
      return;
    }
    int needed = strings && Views.length(value) > Views.MAX_INLINE ? Views.length(value) : 0;
    if (cell == 0 || Memory.getLong(cell + VALUE_BYTES) < needed) {
      long room = needed + needed / 2L;
      cell = cells.allocate(HEADER_BYTES + room);
      Memory.putLong(cell + VALUE_BYTES, room);
      Memory.putLong(word, cell);
    }
    if (needed == 0) {
      Views.copy(value, cell);
    } else {
      Memory.copy(Views.data(value), cell + HEADER_BYTES, needed);
      Views.write(cell, cell + HEADER_BYTES, needed);
    }
  }
}
