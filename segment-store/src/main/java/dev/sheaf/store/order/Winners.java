package dev.sheaf.store.order;

import com.google.common.collect.Lists;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;

/// Picks one row for each key of a batch.
public final class Winners {
  private Winners() {}

  /// Decides between the rows of one key, which it is told of in the order of the batch.
  public interface Contest {
    /// The one of the two that goes on.
    int winner(int holder, int challenger);
  }

  /// The positions of the winning rows, in the order of their keys. The vectors are flat.
  public static int[] of(Batch rows, List<Integer> key, Contest contest, Workspace workspace) {
    int count = rows.rows();
    if (count == 1) {
      return new int[1];
    }
    try (MemoryScope memory = workspace.memory().newChild()) {
      Workspace own = new Workspace(memory, workspace.kernels());
      int[] order = new RowSorter(Lists.transform(key, SortKey::ascending), own).sort(rows, count);
      KeyColumns keys =
          new KeyColumns(
              order == null ? rows : new GatheredBatch(own).gather(rows, order, 0, count), key);
      int[] winners = order == null ? new int[count] : order;
      int found = 0;
      for (int at = 0; at < count; at++) {
        int row = order == null ? at : order[at];
        if (at > 0 && keys.compare(at - 1, keys, at) == 0) {
          winners[found - 1] = contest.winner(winners[found - 1], row);
        } else {
          winners[found++] = row;
        }
      }
      return found == winners.length ? winners : Arrays.copyOf(winners, found);
    }
  }
}
