package dev.sheaf.planner.distribute;

import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Route;
import java.util.ArrayList;
import java.util.List;

/// Cuts a plan wherever rows that several threads produce have to be seen in order by one, or go to
/// other nodes.
final class Fragmenter {
  private final List<Fragment> fragments = new ArrayList<>();

  /// Ends a fragment with the plan, and returns what reads its rows.
  Plan send(Plan plan, Route route) {
    Plan root = cutBelowLimits(plan);
    return new Plan.Exchange(
        add(route instanceof Route.Merge ? gather(root) : root), List.copyOf(plan.types()), route);
  }

  /// All the fragments, the last of which ends with the plan.
  List<Fragment> finish(Plan plan, boolean gatherResult) {
    Plan root = cutBelowLimits(plan);
    add(gatherResult ? gather(root) : root);
    return List.copyOf(fragments);
  }

  private Plan cutBelowLimits(Plan plan) {
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      Plan rest = cutBelowLimits(input);
      inputs.add(plan instanceof Plan.Limit ? gather(rest) : rest);
    }
    return plan.withInputs(inputs);
  }

  private Plan gather(Plan plan) {
    return isParallel(plan)
        ? new Plan.Exchange(add(plan), List.copyOf(plan.types()), Route.LOCAL)
        : plan;
  }

  private int add(Plan root) {
    fragments.add(new Fragment(fragments.size(), root, isParallel(root)));
    return fragments.size() - 1;
  }

  private static boolean isParallel(Plan plan) {
    return switch (plan) {
      case Plan.Values _, Plan.Limit _ -> false;
      case Plan.Exchange exchange ->
          exchange.route() instanceof Route.Shuffle || exchange.route() instanceof Route.Broadcast;
      case Plan.Scan scan -> !scan.isLookup();
      case Plan.ExternalScan _, Plan.Series _, Plan.Upload _ -> true;
      case Plan.Aggregate _, Plan.Sort _, Plan.TopN _, Plan.Window _, Plan.Union _ -> true;
      case Plan.With with -> isParallel(with.right());
      case Plan.Binary _, Plan.SharedScan _, Plan.Phase _ -> true;
      case Plan.Filter _, Plan.Project _, Plan.Expand _, Plan.Unnest _ ->
          isParallel(plan.inputs().getFirst());
    };
  }
}
