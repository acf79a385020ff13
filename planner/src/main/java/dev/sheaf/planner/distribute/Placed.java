package dev.sheaf.planner.distribute;

import dev.sheaf.planner.plan.Plan;

/// A part of a plan whose nodes have been chosen.
record Placed(Plan plan, Partitioning rows) {
  static Placed single(Plan plan) {
    return new Placed(plan, Partitioning.SINGLE);
  }

  boolean isSpread() {
    return rows.isSpread();
  }

  /// An operator that goes on top, on the same nodes, and leaves the columns where they are.
  Placed below(Plan.Unary operator) {
    return new Placed(operator.withInput(plan), rows);
  }
}
