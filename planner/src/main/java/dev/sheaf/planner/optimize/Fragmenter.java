package dev.sheaf.planner.optimize;

import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// Cuts a plan wherever rows that several threads produce have to be seen in order by one.
final class Fragmenter {
  private final List<Fragment> fragments = new ArrayList<>();

  private Fragmenter() {}

  static List<Fragment> cut(Plan plan, boolean gatherResult) {
    Fragmenter fragmenter = new Fragmenter();
    Plan root = fragmenter.cutBelowLimits(plan);
    fragmenter.add(gatherResult ? fragmenter.gather(root) : root);
    return List.copyOf(fragmenter.fragments);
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
    return isParallel(plan) ? new Plan.Exchange(add(plan), List.copyOf(plan.types())) : plan;
  }

  private int add(Plan root) {
    fragments.add(new Fragment(fragments.size(), root, isParallel(root)));
    return fragments.size() - 1;
  }

  private static boolean isParallel(Plan plan) {
    return switch (plan) {
      case Plan.Values _, Plan.Exchange _, Plan.Limit _ -> false;
      case Plan.Scan scan -> !scan.isLookup();
      case Plan.ExternalScan _, Plan.Series _, Plan.Upload _ -> true;
      case Plan.Aggregate _, Plan.Sort _, Plan.TopN _, Plan.Window _, Plan.Union _ -> true;
      case Plan.With with -> isParallel(with.right());
      case Plan.Binary _, Plan.SharedScan _ -> true;
      case Plan.Filter _, Plan.Project _, Plan.Expand _, Plan.Unnest _ ->
          isParallel(plan.inputs().getFirst());
    };
  }
}
