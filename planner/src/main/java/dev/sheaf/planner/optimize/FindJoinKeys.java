package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.JoinLayout.Equality;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.List;

/// Makes keys of the equalities in a join's condition, and computes them below the join.
final class FindJoinKeys {
  private FindJoinKeys() {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Join join) || join.condition().equals(Literal.TRUE)) {
      return plan;
    }
    JoinLayout layout = new JoinLayout(join);
    List<Expression> left = Columns.of(join.left());
    List<Expression> right = Columns.of(join.right());
    List<JoinKey> keys = new ArrayList<>(join.keys());
    List<Expression> residual = new ArrayList<>();
    for (Expression conjunct : Expressions.conjuncts(join.condition())) {
      Equality equality = layout.asEquality(conjunct).orElse(null);
      if (equality == null) {
        residual.add(conjunct);
        continue;
      }
      int scale = Math.max(equality.left().type().scale(), equality.right().type().scale());
      Expression leftKey = withScale(guarded(equality, Side.LEFT, residual, layout), scale);
      Expression rightKey = withScale(guarded(equality, Side.RIGHT, residual, layout), scale);
      keys.add(
          new JoinKey(
              Columns.place(leftKey, left), Columns.place(rightKey, right), equality.nullSafe()));
      if (equality.nullSafe()
          && equality.left().type().scale() != equality.right().type().scale()) {
        residual.add(conjunct); // A value too large to scale has become NULL.
      }
    }
    int leftWidth = layout.width(Side.LEFT);
    int added = left.size() - leftWidth;
    Plan.Join keyed =
        new Plan.Join(
            join.kind(),
            Plans.project(join.left(), left),
            Plans.project(join.right(), right),
            keys,
            Columns.move(Expressions.and(residual), at -> at < leftWidth ? at : at + added),
            join.filters());
    return added == 0 && right.size() == layout.width(Side.RIGHT)
        ? keyed
        : withoutAddedColumns(keyed, layout);
  }

  /// A key that may fail is computed only for the rows that pass the earlier tests of its side.
  private static Expression guarded(
      Equality equality, Side side, List<Expression> earlier, JoinLayout layout) {
    Expression key = equality.on(side);
    List<Expression> guards =
        earlier.stream()
            .filter(each -> each.isDeterministic() && layout.areWithin(each.columns(), side))
            .map(each -> Columns.shift(each, -layout.start(side)))
            .toList();
    return guards.isEmpty() || Hazards.isHarmless(key)
        ? key
        : Expressions.caseWhen(
            List.of(new Expression.When(Expressions.and(guards), key)), Literal.NULL);
  }

  /// A value that is too large for the scale equals none of the other side's.
  private static Expression withScale(Expression key, int scale) {
    if (key.type().scale() == scale) {
      return key;
    }
    DataType exact = Coercions.asDecimal(key.type());
    int digits = exact.precision() - exact.scale() + scale;
    return Expressions.tryCast(
        key, DataType.decimal(Math.min(digits, DataType.MAX_DECIMAL_DIGITS), scale));
  }

  private static Plan withoutAddedColumns(Plan.Join keyed, JoinLayout before) {
    JoinLayout after = new JoinLayout(keyed);
    List<DataType> types = keyed.types();
    List<Expression> columns = new ArrayList<>();
    for (Side side : Side.values()) {
      if (side.isOutput(keyed.kind())) {
        int start = after.start(side) - after.outputStart();
        columns.addAll(Columns.between(start, start + before.width(side), types));
      }
    }
    if (keyed.kind().marks()) {
      columns.add(Columns.at(after.mark(), types));
    }
    return Plans.project(keyed, columns);
  }
}
