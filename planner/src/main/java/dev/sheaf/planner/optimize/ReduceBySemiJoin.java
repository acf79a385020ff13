package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import java.util.List;

/// A SINGLE join cannot change sides, so a runtime filter never reaches a large right input. This
/// holds a small left input, and joins it with only those right rows that a semi join finds for it.
final class ReduceBySemiJoin {
  private static final double LEAST_ROWS = 1000;
  private static final double LEAST_REDUCTION = 10;

  private final Estimator estimator;
  private final Plan query;
  private int added;

  ReduceBySemiJoin(Estimator estimator, Plan query) {
    this.estimator = estimator;
    this.query = query;
  }

  Plan apply(Plan plan) {
    if (plan instanceof Plan.Recursion recursion) {
      return recursion.withInputs(apply(recursion.left()), recursion.right());
    }
    Plan visited = Plans.mapInputs(plan, this::apply);
    return plan instanceof Plan.Join join && join.kind() == JoinKind.SINGLE && pays(join)
        ? reduce((Plan.Join) visited)
        : visited;
  }

  private boolean pays(Plan.Join join) {
    double left = estimator.rows(join.left());
    double right = estimator.rows(join.right());
    return right >= Math.max(LEAST_ROWS, left * LEAST_REDUCTION)
        && estimator.overlap(join).mirrored().found(left) * LEAST_REDUCTION <= 1;
  }

  private Plan reduce(Plan.Join join) {
    JoinLayout layout = new JoinLayout(join);
    List<Expression> keys =
        layout.conjuncts().stream()
            .filter(it -> layout.asEquality(it).isPresent() && Hazards.isHarmless(it))
            .toList();
    if (keys.isEmpty()) {
      return join;
    }
    int leftWidth = layout.width(Side.LEFT);
    Expression swapped =
        Columns.move(
            Expressions.and(keys),
            at -> at < leftWidth ? at + layout.width(Side.RIGHT) : at - leftWidth);
    int id = Plans.unusedId(query) + added++;
    List<DataType> types = join.left().types();
    Plan found =
        new Plan.Join(JoinKind.LEFT_SEMI, join.right(), new Plan.SharedScan(id, types), swapped);
    return new Plan.With(id, join.left(), join.withInputs(new Plan.SharedScan(id, types), found));
  }
}
