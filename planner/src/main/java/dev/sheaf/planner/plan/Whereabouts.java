package dev.sheaf.planner.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Tells the operators that run on every node of a plan from those that the coordinator runs alone.
public final class Whereabouts {
  private final List<Fragment> fragments;
  private final Supplier<Map<Integer, Plan>> sharedTables;

  public Whereabouts(List<Fragment> fragments) {
    this.fragments = fragments;
    this.sharedTables =
        Suppliers.memoize(() -> Plans.sharedTables(Lists.transform(fragments, Fragment::root)));
  }

  public boolean isSpread(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan.tablets().readers().isSpread();
      case Plan.ExternalScan scan -> scan.isSpread();
      case Plan.Exchange exchange ->
          switch (exchange.route()) {
            case Route.Local _ -> isSpread(fragments.get(exchange.fragmentId()).root());
            case Route.Gather _, Route.Merge _ -> false;
            case Route.Broadcast _, Route.Shuffle _ -> true;
          };
      case Plan.SharedScan scan -> isSpread(requireNonNull(sharedTables.get().get(scan.id())));
      case Plan.With with -> isSpread(with.right());
      case Plan.Leaf _ -> false;
      default -> isSpread(plan.inputs().getFirst());
    };
  }
}
