package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Outer;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.List;
import java.util.function.UnaryOperator;

/// The domain: the distinct outer values for which one apply asks its subquery. A join with them
/// turns outer values into columns, and drops the inner rows that nothing asks for. It is the last
/// resort.
final class OuterValues {
  private final int applyId;
  private final Shared left;

  OuterValues(int applyId, Shared left) {
    this.applyId = applyId;
    this.left = left;
  }

  int applyId() {
    return applyId;
  }

  /// The same rows with [Correlated#computed] outputs.
  Correlated compute(Correlated subquery) {
    Correlated rows = withoutLookup(subquery).preferringInnerValues();
    boolean needsJoin =
        rows.outputs().stream().anyMatch(Outers::occurIn)
            || (!rows.conditions().isEmpty()
                && rows.outputs().stream().anyMatch(Failures::mayFail));
    return (needsJoin ? join(rows) : rows).computed();
  }

  /// As [#compute], and each outer row asks for the rows of one value of the carried columns.
  Correlated group(Correlated subquery) {
    Correlated rows = withoutLookup(subquery);
    return compute(rows.selectsGroups() ? rows : join(rows));
  }

  /// The subquery's outputs, followed by the values of `outers` for which each row is meant. They
  /// must be all that it reads. It may have rows for values that are not in the domain.
  Plan label(Correlated subquery, List<Outer> outers) {
    Correlated rows = withoutLookup(subquery);
    Correlated labelled =
        rows.withOutputs(Subplans.concat(rows.outputs(), outers)).preferringInnerValues();
    boolean isLabelled =
        rows.conditions().size() == outers.size()
            && rows.conditions().stream().allMatch(each -> Link.equality(each).isPresent())
            && labelled.outputs().stream()
                .noneMatch(output -> Outers.occurIn(output) || Failures.mayFail(output));
    if (!isLabelled) {
      return labelExactly(rows, outers);
    }
    List<Expression> matchable =
        rows.conditions().stream()
            .flatMap(condition -> Link.equality(condition).stream())
            .filter(link -> link.operator() == ComparisonOperator.EQUAL)
            .map(link -> Expressions.not(Expressions.isNull(link.inner())))
            .toList();
    return Plans.project(Subplans.filter(rows.plan(), matchable), labelled.outputs());
  }

  /// As [#label], for the values of the domain alone.
  Plan labelExactly(Correlated subquery, List<Outer> outers) {
    Correlated rows = withoutLookup(subquery);
    Correlated joined = join(rows.withOutputs(Subplans.concat(rows.outputs(), outers)));
    return Plans.project(joined.plan(), joined.outputs());
  }

  /// The same rows, from a plan that has only those that are asked for.
  Correlated join(Correlated subquery) {
    Correlated rows = withoutLookup(subquery);
    List<Outer> outers = Outers.in(Subplans.concat(rows.outputs(), rows.conditions()), applyId);
    int width = rows.plan().types().size();
    UnaryOperator<Expression> place = each -> Outers.toColumns(each, outers, width);
    Plan pairs = Subplans.crossJoin(rows.plan(), values(outers));
    return new Correlated(
        Subplans.filter(pairs, Subplans.map(rows.conditions(), place)),
        Subplans.map(rows.outputs(), place),
        Link.toColumns(outers, width));
  }

  Correlated withoutLookup(Correlated rows) {
    List<Expression> lookup = rows.lookup();
    if (lookup == null) {
      return rows;
    }
    if (lookup.isEmpty()) {
      return new Correlated(rows.plan(), rows.outputs(), List.of()).where(rows.conditions());
    }
    List<Outer> outers = Outers.in(lookup, applyId);
    int width = outers.size();
    Expression found = Outers.toColumns(Columns.shift(Expressions.and(lookup), width), outers, 0);
    return new Correlated(
            new Plan.Join(JoinKind.LEFT, values(outers), rows.plan(), found),
            Subplans.shift(rows.outputs(), width),
            Link.toColumns(outers, 0))
        .where(Subplans.shift(rows.conditions(), width));
  }

  private Plan values(List<Outer> outers) {
    return outers.isEmpty()
        ? Plan.Values.ONE_EMPTY_ROW
        : new Plan.Aggregate(left.read(), outers.stream().map(Outer::index).toList(), List.of());
  }
}
