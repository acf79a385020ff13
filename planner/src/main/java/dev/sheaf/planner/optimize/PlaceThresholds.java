package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.scan.RuntimeFilter.Preference;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.sort.LeadingValues;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Lets a scan skip the rows that can no longer be among those of a top N.
final class PlaceThresholds {
  private PlaceThresholds() {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.TopN top)) {
      return plan;
    }
    SortKey first = top.keys().getFirst();
    Optional<ScanOutput> column =
        scannedColumn(top.input(), first.column())
            .or(
                () ->
                    top.count() <= LeadingValues.MAX_COUNT
                        ? scannedKey(top.input(), first.column())
                        : Optional.empty());
    if (column.isEmpty()) {
      return plan;
    }
    Plan.ThresholdFilter threshold =
        new Plan.ThresholdFilter(
            column.get().columnId(),
            column.get().type(),
            first.descending() ? Preference.LARGEST_FIRST : Preference.SMALLEST_FIRST);
    return new Plan.TopN(withThreshold(top.input(), threshold), top.keys(), top.count(), threshold);
  }

  /// The stored column that reaches this one unchanged, through operators that treat rows singly.
  private static Optional<ScanOutput> scannedColumn(Plan plan, int column) {
    return switch (plan) {
      case Plan.Scan scan -> Optional.of(scan.outputs().get(column));
      case Plan.Filter filter -> scannedColumn(filter.input(), column);
      case Plan.Project project
          when project.expressions().get(column) instanceof Expression.Column source ->
          scannedColumn(project.input(), source.index());
      case Plan.Join join when streamsLeft(join) && column < join.left().types().size() ->
          scannedColumn(join.left(), column);
      default -> Optional.empty();
    };
  }

  /// The same for a key of a grouping, all of whose groups reach the top N.
  private static Optional<ScanOutput> scannedKey(Plan plan, int column) {
    return switch (plan) {
      case Plan.Project project
          when project.expressions().get(column) instanceof Expression.Column source ->
          scannedKey(project.input(), source.index());
      case Plan.Aggregate aggregate when column < aggregate.keys().size() ->
          scannedColumn(aggregate.input(), aggregate.keys().get(column));
      default -> Optional.empty();
    };
  }

  /// Another top N on the right could have an equal threshold, and be mistaken for this one.
  private static boolean streamsLeft(Plan.Join join) {
    return join.kind().outputsLeft()
        && !join.kind().keepsUnmatchedRight()
        && Plans.count(join.right(), Plan.TopN.class::isInstance) == 0;
  }

  private static Plan withThreshold(Plan plan, Plan.ThresholdFilter threshold) {
    if (plan instanceof Plan.Scan scan) {
      return new Plan.Scan(
          scan.table(),
          scan.tablets(),
          scan.outputs(),
          scan.filters(),
          List.of(threshold),
          scan.joinFilters());
    }
    List<Plan> inputs = new ArrayList<>(plan.inputs());
    inputs.set(0, withThreshold(inputs.getFirst(), threshold));
    return plan.withInputs(inputs);
  }
}
