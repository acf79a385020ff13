package dev.sheaf.planner.optimize;

import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.function.Predicate;

/// Puts a shared table's plan in the place of its readers, where holding its rows would save
/// nothing and keep filters from its scans.
final class InlineSharedTables {
  private InlineSharedTables() {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.With(int id, Plan table, Plan query))) {
      return plan;
    }
    Predicate<Plan> isReader = node -> node instanceof Plan.SharedScan scan && scan.id() == id;
    Predicate<Plan> rereads =
        node -> node instanceof Plan.Recursion loop && Plans.count(loop.right(), isReader) > 0;
    boolean isReadOnce = Plans.count(query, isReader) <= 1 && Plans.count(query, rereads) == 0;
    return isReadOnce || isStored(table)
        ? Plans.rewrite(query, node -> isReader.test(node) ? table : node)
        : plan;
  }

  private static boolean isStored(Plan plan) {
    return plan instanceof Plan.Project project
        ? Columns.areBare(project.expressions()) && isStored(project.input())
        : plan instanceof Plan.Scan;
  }
}
