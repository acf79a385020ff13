package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/// Keeps only the rows that a limit can reach: while sorting, before computing other columns, and
/// before the joins that keep every row.
final class PushDownLimits implements UnaryOperator<Plan> {
  /// Past this, a full sort is as cheap as keeping the best rows.
  private static final int MOST_ROWS = 100_000;

  private final boolean makesTopN;
  private final boolean goesDeep;

  PushDownLimits(Settings settings) {
    this.makesTopN = settings.isOn(Rewrite.TOP_N);
    this.goesDeep = settings.isOn(Rewrite.LIMIT_PUSHDOWN);
  }

  @Override
  public Plan apply(Plan plan) {
    return plan instanceof Plan.Limit(Plan input, long offset, long count)
            && count > 0
            && count <= MOST_ROWS - offset
        ? new Plan.Limit(first(input, (int) (offset + count)), offset, count)
        : plan;
  }

  /// A plan of which only the first `count` rows are read.
  private Plan first(Plan plan, int count) {
    return switch (plan) {
      case Plan.Project project -> project.withInput(first(project.input(), count));
      case Plan.With with -> with.withInputs(with.left(), first(with.right(), count));
      case Plan.Sort(Plan input, List<SortKey> keys) when makesTopN -> top(input, keys, count);
      case Plan _ when !goesDeep -> plan;
      case Plan.TopN top ->
          new Plan.TopN(top.input(), top.keys(), Math.min(count, top.count()), null);
      case Plan.Limit limit when count < limit.count() ->
          apply(new Plan.Limit(limit.input(), limit.offset(), count));
      case Plan.Union union -> Plans.mapInputs(union, input -> first(input, count));
      case Plan.ExternalScan scan when scan.table() instanceof SourceTable ->
          new Plan.ExternalScan(
              scan.table(),
              scan.columns(),
              scan.filters(),
              scan.joinFilters(),
              Math.min(count, scan.limit()));
      case Plan.Join join ->
          keptSide(join)
              .map(side -> with(join, side, new Plan.Limit(first(side.of(join), count), 0, count)))
              .orElse(plan);
      default -> plan;
    };
  }

  private Plan top(Plan input, List<SortKey> keys, int count) {
    if (input instanceof Plan.Project(Plan source, List<Expression> expressions)
        && keys.stream().allMatch(key -> expressions.get(key.column()) instanceof Column)) {
      return new Plan.Project(
          top(source, move(keys, at -> ((Column) expressions.get(at)).index()), count),
          expressions);
    }
    return new Plan.TopN(goesDeep ? thinned(input, keys, count) : input, keys, count, null);
  }

  /// A plan of which only the first `count` rows by these keys matter.
  private Plan thinned(Plan plan, List<SortKey> keys, int count) {
    if (plan instanceof Plan.Union) {
      return Plans.mapInputs(plan, input -> top(input, keys, count));
    }
    if (plan instanceof Plan.Join join && keptSide(join).isPresent()) {
      Side side = keptSide(join).orElseThrow();
      JoinLayout layout = new JoinLayout(join);
      int start = layout.start(side) - layout.outputStart();
      if (keys.stream()
          .allMatch(key -> key.column() >= start && key.column() < start + layout.width(side))) {
        return with(join, side, top(side.of(join), move(keys, at -> at - start), count));
      }
    }
    return plan;
  }

  /// The side that each output row has one row of, and each of whose rows is in the output.
  private static Optional<Side> keptSide(Plan.Join join) {
    return switch (join.kind()) {
      case LEFT, SINGLE, LEFT_MARK, IN_MARK -> Optional.of(Side.LEFT);
      case RIGHT, RIGHT_MARK -> Optional.of(Side.RIGHT);
      default -> Optional.empty();
    };
  }

  private static Plan with(Plan.Join join, Side side, Plan input) {
    return side == Side.LEFT
        ? join.withInputs(input, join.right())
        : join.withInputs(join.left(), input);
  }

  private static List<SortKey> move(List<SortKey> keys, IntUnaryOperator position) {
    return keys.stream().map(key -> key.mapColumn(position)).toList();
  }
}
