package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter.Preference;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Keeps only the rows that a limit can reach while sorting, computes other columns for just those,
/// and lets the scan skip what can no longer be among them.
final class LimitSortToTopN implements UnaryOperator<Plan> {
  /// Past this, a full sort is as cheap as keeping the best rows.
  private static final int MOST_ROWS = 100_000;

  private final Settings settings;

  LimitSortToTopN(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Plan apply(Plan plan) {
    return plan instanceof Plan.Limit(Plan input, long offset, long count)
            && count > 0
            && count <= MOST_ROWS - offset
        ? new Plan.Limit(limitSort(input, (int) (offset + count)), offset, count)
        : plan;
  }

  private Plan limitSort(Plan plan, int count) {
    return switch (plan) {
      case Plan.Project project -> project.withInput(limitSort(project.input(), count));
      case Plan.Sort(Plan input, List<SortKey> keys) -> top(input, keys, count);
      default -> plan;
    };
  }

  private Plan top(Plan input, List<SortKey> keys, int count) {
    if (input instanceof Plan.Project project
        && keys.stream().allMatch(key -> source(project, key.column()).isPresent())) {
      List<SortKey> below = new ArrayList<>();
      for (SortKey key : keys) {
        int column = source(project, key.column()).orElseThrow();
        below.add(new SortKey(column, key.descending(), key.nullsFirst()));
      }
      return project.withInput(top(project.input(), below, count));
    }
    SortKey first = keys.getFirst();
    Optional<ScanOutput> column = scannedColumn(input, first.column());
    if (column.isEmpty() || !settings.isOn(PruningStep.RUNTIME_FILTERS)) {
      return new Plan.TopN(input, keys, count, null);
    }
    Plan.ThresholdFilter threshold =
        new Plan.ThresholdFilter(
            column.get().columnId(),
            column.get().type(),
            first.descending() ? Preference.LARGEST_FIRST : Preference.SMALLEST_FIRST);
    return new Plan.TopN(withThreshold(input, threshold), keys, count, threshold);
  }

  private static Optional<Integer> source(Plan.Project project, int column) {
    return project.expressions().get(column) instanceof Column source
        ? Optional.of(source.index())
        : Optional.empty();
  }

  /// The stored column that reaches this one unchanged, through operators that treat rows singly.
  private static Optional<ScanOutput> scannedColumn(Plan plan, int column) {
    return switch (plan) {
      case Plan.Scan scan -> Optional.of(scan.outputs().get(column));
      case Plan.Filter filter -> scannedColumn(filter.input(), column);
      case Plan.Project project ->
          source(project, column).flatMap(source -> scannedColumn(project.input(), source));
      default -> Optional.empty();
    };
  }

  private static Plan withThreshold(Plan plan, Plan.ThresholdFilter threshold) {
    return plan instanceof Plan.Scan scan
        ? new Plan.Scan(
            scan.table(), scan.tablets(), scan.outputs(), scan.filters(), List.of(threshold))
        : plan.withInputs(List.of(withThreshold(plan.inputs().getFirst(), threshold)));
  }
}
