package dev.sheaf.planner;

import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import java.util.List;
import java.util.Locale;

/// Writes a plan's joins and aggregations on one line, as in `sum(a INNER b)`. The table that is
/// held in memory is on the right, and a scan has a `*` for each filter that a join gives it.
final class Shapes {
  private Shapes() {}

  static String of(TestCatalog catalog, String query) {
    QueryPlan plan = ((BoundStatement.Query) catalog.plan(query)).plan();
    return of(plan.root().root(), plan);
  }

  private static String of(Plan node, QueryPlan plan) {
    List<String> inputs = node.inputs().stream().map(input -> of(input, plan)).toList();
    return switch (node) {
      case Plan.Scan scan ->
          scan.table().definition().name() + "*".repeat(scan.joinFilters().size());
      case Plan.Exchange exchange -> of(plan.fragments().get(exchange.fragmentId()).root(), plan);
      case Plan.Values values -> values.rows().isEmpty() ? "nothing" : "values";
      case Plan.SharedScan _ -> "shared";
      case Plan.Join join -> {
        String kind = join.keys().isEmpty() ? join.kind() + "_LOOP" : join.kind().name();
        yield "(" + String.join(" " + kind.replace("INNER_", "") + " ", inputs) + ")";
      }
      case Plan.Aggregate _ -> call("group", inputs);
      case Plan.TopN top -> call("top" + top.count(), inputs);
      case Plan.Union _,
          Plan.Phase _,
          Plan.With _,
          Plan.Recursion _,
          Plan.Expand _,
          Plan.Window _ ->
          call(node.getClass().getSimpleName().toLowerCase(Locale.ROOT), inputs);
      default -> String.join(", ", inputs);
    };
  }

  private static String call(String name, List<String> inputs) {
    String all = String.join(", ", inputs);
    return inputs.size() == 1 && all.startsWith("(") ? name + all : name + "(" + all + ")";
  }
}
