package dev.sheaf.planner.order;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKind;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One way to join some of a graph's nodes.
///
/// @param edges those that touch the nodes
/// @param carried the cost of keeping the columns of one of its rows in a join's table
/// @param step null if it is a single node
record JoinTree(
    BitSet nodes, BitSet edges, double rows, double cost, double carried, @Nullable Step step) {
  /// So that the rounding of equal figures does not choose between them.
  private static final double TOLERANCE = 1 + 1e-9;

  /// The last join.
  ///
  /// @param condition over the graph's column numbers, as is `filter`, which follows the join
  record Step(
      JoinKind kind,
      JoinTree left,
      JoinTree right,
      List<Expression> condition,
      List<Expression> filter) {}

  boolean isCheaperThan(JoinTree other) {
    return cost * TOLERANCE < other.cost;
  }

  /// Whether it has fewer rows, or as many for less.
  boolean isSmallerThan(JoinTree other) {
    return rows * TOLERANCE < other.rows
        || (rows <= other.rows * TOLERANCE && isCheaperThan(other));
  }
}
