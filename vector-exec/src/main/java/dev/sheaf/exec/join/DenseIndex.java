package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// An index of one integer key from a narrow range. A key's rank in a bitmap leads to its group, so
/// nothing is hashed or compared, and keys that arrive in order touch memory in order.
final class DenseIndex implements KeyIndex {
  private static final int NO_GROUP = -1;

  private final IntegerVector keys;
  private final KeyBitmap bitmap;
  private long groupOfRank;
  private long groupOfRow;
  private boolean unique;

  /// Adds the phases that follow those of `bitmap`.
  ///
  /// @param needsGroups if false, only [Lookup#find] will be called
  DenseIndex(
      IntegerVector keys,
      KeyBitmap bitmap,
      boolean needsGroups,
      Phases phases,
      Workspace workspace) {
    this.keys = keys;
    this.bitmap = bitmap;
    if (needsGroups) {
      phases.add(() -> allocate(workspace));
      phases.addForRows(keys.length(), this::addRows);
    }
  }

  @Override
  public boolean isUnique() {
    return unique;
  }

  @Override
  public long groupOfRow() {
    return groupOfRow;
  }

  @Override
  public Lookup newLookup(Workspace workspace) {
    KeyBitmap.Tester tester = bitmap.newMatcher(workspace);
    return new Lookup() {
      @Override
      public void find(List<Vector> values, int rows, long[] found) {
        tester.match(values.getFirst(), found);
      }

      @Override
      public void groups(int[] rows, int count, int[] into) {
        findGroups(tester.latest(), rows, count, into);
      }
    };
  }

  private void findGroups(FlatVector values, int[] rows, int count, int[] into) {
    long address = values.address();
    if (values.width() == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        into[i] = bitmap.rank(Memory.getInt(address + 4L * rows[i]));
      }
    } else {
      for (int i = 0; i < count; i++) {
        into[i] = bitmap.rank(Rows.low(values, rows[i]));
      }
    }
    for (int i = 0; i < count; i++) {
      into[i] = Memory.getInt(groupOfRank + 4L * into[i]);
    }
  }

  private void allocate(Workspace workspace) {
    long[] validity = keys.validity();
    int values = validity == null ? keys.length() : Bits.count(validity, keys.length());
    unique = bitmap.members() == values;
    groupOfRank = workspace.newBuffer().reserve(4L * bitmap.members());
    if (!unique) {
      Memory.fill(groupOfRank, 4L * bitmap.members(), (byte) NO_GROUP);
      groupOfRow = workspace.newBuffer().reserve(4L * keys.length());
    }
  }

  private void addRows(int from, int to) {
    for (int row = from; row < to; row++) {
      if (!unique) {
        Memory.putInt(groupOfRow + 4L * row, keys.isNull(row) ? row : join(slotOf(row), row));
      } else if (!keys.isNull(row)) {
        Memory.putInt(slotOf(row), row);
      }
    }
  }

  private long slotOf(int row) {
    return groupOfRank + 4L * bitmap.rank(keys.getLong(row));
  }

  /// The first row to arrive names the group.
  private static int join(long slot, int row) {
    int group = Memory.getInt(slot);
    if (group == NO_GROUP) {
      group = Memory.compareAndExchangeInt(slot, NO_GROUP, row);
    }
    return group == NO_GROUP ? row : group;
  }
}
