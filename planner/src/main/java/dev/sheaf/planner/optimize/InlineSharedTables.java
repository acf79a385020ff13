package dev.sheaf.planner.optimize;

import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;

/// Gives each reader a scan of its own where a shared table is just some stored columns. Holding
/// its rows would save nothing, and keep filters from the scan.
final class InlineSharedTables {
  private InlineSharedTables() {}

  static Plan apply(Plan plan) {
    return plan instanceof Plan.With(int id, Plan table, Plan query) && isStored(table)
        ? Plans.rewrite(
            query, node -> node instanceof Plan.SharedScan scan && scan.id() == id ? table : node)
        : plan;
  }

  private static boolean isStored(Plan plan) {
    return plan instanceof Plan.Project project
        ? Columns.areBare(project.expressions()) && isStored(project.input())
        : plan instanceof Plan.Scan;
  }
}
