package dev.sheaf.planner.optimize;

import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Computes once an aggregation that a query has several times, as when it reads a view twice.
///
/// No runtime filter gets into a shared table, so one of the copies must be beyond their reach.
final class ShareAggregates {
  /// Each is compared with each.
  private static final int MOST_COMPARED = 64;

  private final List<Plan> all = new ArrayList<>();
  private final List<Plan> unfiltered = new ArrayList<>();

  private ShareAggregates() {}

  static Plan apply(Plan plan) {
    ShareAggregates copies = new ShareAggregates();
    copies.find(plan, /* mayBeFiltered= */ false);
    for (Plan aggregate : copies.unfiltered) {
      // The shared table goes at the top, where no other is in scope.
      if (Collections.frequency(copies.all, aggregate) > 1
          && Plans.count(aggregate, Plan.SharedScan.class::isInstance) == 0) {
        int id = Plans.unusedId(plan);
        return apply(new Plan.With(id, aggregate, read(plan, aggregate, id)));
      }
    }
    return plan;
  }

  private void find(Plan plan, boolean mayBeFiltered) {
    if (plan instanceof Plan.Aggregate && all.size() < MOST_COMPARED) {
      all.add(plan);
      if (!mayBeFiltered || !takesFilters(plan)) {
        unfiltered.add(plan);
      }
    }
    for (Plan input : plan.inputs()) {
      find(input, plan instanceof Plan.Join || (mayBeFiltered && takesFilters(plan)));
    }
  }

  private static boolean takesFilters(Plan plan) {
    return plan instanceof Plan.Aggregate aggregate
        ? !aggregate.keys().isEmpty()
        : !(plan instanceof Plan.Limit);
  }

  private static Plan read(Plan plan, Plan shared, int id) {
    return plan.equals(shared)
        ? new Plan.SharedScan(id, shared.types())
        : Plans.mapInputs(plan, input -> read(input, shared, id));
  }
}
