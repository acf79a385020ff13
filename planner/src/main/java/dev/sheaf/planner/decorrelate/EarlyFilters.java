package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/// Moves each conjunct of a filter below the applies whose results it does not read.
///
/// A subquery is then worked out only for the rows that reach it, and its [OuterValues] comes from
/// a join, not from the cross product that FROM and WHERE spell.
final class EarlyFilters {
  private EarlyFilters() {}

  static Plan apply(Plan plan) {
    Plan rewritten = Plans.mapInputs(plan, EarlyFilters::apply);
    return rewritten instanceof Plan.Filter(Plan.Apply input, Expression condition)
        ? push(input, Expressions.conjuncts(condition))
        : rewritten;
  }

  private static Plan push(Plan plan, List<Expression> conjuncts) {
    if (conjuncts.isEmpty() || !(plan instanceof Plan.Apply apply)) {
      return Subplans.filter(plan, conjuncts);
    }
    int width = apply.left().types().size();
    List<Expression> above = new ArrayList<>();
    List<Expression> below = new ArrayList<>();
    for (Expression conjunct : conjuncts) {
      boolean moves =
          conjunct.columns().length() <= width
              && conjunct.isDeterministic()
              && (above.isEmpty() || Failures.mayRunEarly(conjunct));
      (moves ? below : above).add(conjunct);
    }
    return Subplans.filter(apply.withInputs(push(apply.left(), below), apply.right()), above);
  }
}
