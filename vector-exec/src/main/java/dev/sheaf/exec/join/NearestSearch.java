package dev.sheaf.exec.join;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// Picks the one right row of an ASOF join. The table's rows are sorted so that, in each group, the
/// first that passes the inequality is the nearest.
final class NearestSearch {
  private final Nearest nearest;
  private final JoinTable table;
  private final FlatVector right;
  private final VectorBuffer flattened;

  /// A pair passes if its order, times `sign`, is at least `least`.
  private final int sign;

  private final int least;

  NearestSearch(Nearest nearest, JoinTable table, Workspace workspace) {
    ComparisonOperator operator = nearest.operator();
    this.nearest = nearest;
    this.table = table;
    this.right = table.column(nearest.right());
    this.flattened = workspace.newVectorBuffer();
    this.sign = looksBack(operator) ? 1 : -1;
    this.least =
        operator == ComparisonOperator.GREATER || operator == ComparisonOperator.LESS ? 1 : 0;
  }

  /// The order that the right input must have. NULLs pass nothing, so they come first.
  static SortKey orderFor(Nearest nearest) {
    return new SortKey(nearest.right(), looksBack(nearest.operator()), true);
  }

  /// Replaces the groups of the left rows at `positions` by right rows. A left row that has none is
  /// cleared in `found`, and those after it close up.
  void pick(Batch batch, int[] positions, int count, int[] groups, long[] found) {
    FlatVector left = flattened.flatten(batch.column(nearest.left()));
    GroupLists lists = table.lists();
    for (int i = 0, picked = 0; i < count; i++) {
      int position = positions[i];
      int row = lists == null ? groups[i] : search(left, position, lists, groups[i]);
      if (!left.isNull(position) && passes(left, position, row)) {
        groups[picked++] = row;
      } else {
        Bits.clear(found, position);
      }
    }
  }

  /// The group's first row that passes, or else its last.
  private int search(FlatVector left, int position, GroupLists lists, int group) {
    int low = lists.start(group);
    int high = lists.end(group) - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (passes(left, position, lists.row(middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return lists.row(low);
  }

  private boolean passes(FlatVector left, int position, int row) {
    return !right.isNull(row)
        && sign * Integer.signum(Rows.compare(left, position, right, row)) >= least;
  }

  private static boolean looksBack(ComparisonOperator operator) {
    return operator == ComparisonOperator.GREATER
        || operator == ComparisonOperator.GREATER_OR_EQUAL;
  }
}
