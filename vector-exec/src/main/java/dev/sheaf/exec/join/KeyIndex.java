package dev.sheaf.exec.join;

import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Finds the right rows' groups by key. A group is the rows that have one key, and is named by the
/// number of one of them.
sealed interface KeyIndex permits DenseIndex, HashIndex {
  /// Whether no two rows share a key, so that each group is its one row.
  boolean isUnique();

  /// The address of each row's group, as ints, unless [#isUnique]. A row whose NULL key can match
  /// nothing is a group of its own, which is never found.
  long groupOfRow();

  /// For one thread.
  Lookup newLookup(Workspace workspace);

  interface Lookup {
    /// Writes a bit for each row: whether its key has a group.
    void find(List<Vector> keys, int rows, long[] found);

    /// The groups of some rows that the latest [#find] found.
    void groups(int[] rows, int count, int[] into);
  }
}
