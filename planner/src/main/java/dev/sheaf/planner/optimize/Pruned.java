package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/// A plan that has only the `kept` columns of the one that it replaces, in their order.
final class Pruned {
  private final Plan plan;
  private final BitSet kept;
  private final int[] positions;

  Pruned(Plan plan, BitSet kept) {
    this.plan = plan;
    this.kept = kept;
    this.positions = kept.stream().toArray();
  }

  Plan plan() {
    return plan;
  }

  /// A copy, which may be changed.
  BitSet kept() {
    return (BitSet) kept.clone();
  }

  int width() {
    return positions.length;
  }

  int position(int oldPosition) {
    return Arrays.binarySearch(positions, oldPosition);
  }

  Expression rebind(Expression expression) {
    return Columns.move(expression, this::position);
  }

  List<Integer> rebind(List<Integer> oldPositions) {
    return oldPositions.stream().map(this::position).toList();
  }

  List<SortKey> rebindKeys(List<SortKey> keys) {
    return keys.stream().map(key -> key.mapColumn(this::position)).toList();
  }

  /// The same columns of an operator that stands on this plan.
  Pruned under(Plan operator) {
    return new Pruned(operator, kept);
  }

  /// Without the columns that are not `needed`, for an operator that copies all that it is given.
  Pruned exactly(BitSet needed) {
    if (needed.equals(kept)) {
      return this;
    }
    List<DataType> types = plan.types();
    List<Expression> columns =
        needed.stream().<Expression>mapToObj(old -> Columns.at(position(old), types)).toList();
    return new Pruned(Plans.project(plan, columns), needed);
  }
}
