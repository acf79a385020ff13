package dev.sheaf.planner.view;

import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.eval.ColumnDomain;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.logic.Hazards;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Says a query's expressions in terms of what a view stores, and of the query's other leaves. Each
/// method gives null for what cannot be said so.
///
/// @param leaves how many of the query's first leaves are the view's
record Derivation(ViewShape shape, int leaves, StatementTime time) {

  /// For a key of a grouping, or a column of a copy.
  @Nullable Expression value(Expression expression) {
    return derive(shape.terms().canonical(expression), true);
  }

  @Nullable Expression condition(Expression condition) {
    Expression derived = value(condition);
    if (derived != null) {
      return derived;
    }
    ColumnDomain wanted =
        ColumnDomain.of(shape.terms().canonical(condition), time)
            .filter(ColumnDomain::exact)
            .orElse(null);
    return wanted == null
        ? null
        : shape.terms().values().entrySet().stream()
            .filter(
                each ->
                    each.getKey().columns().equals(wanted.column().columns())
                        && TimeGrain.ofStart(each.getKey()).isPresent())
            .flatMap(
                each -> TimeGrain.restate(wanted, each.getKey(), each.getValue(), time).stream())
            .findFirst()
            .orElse(null);
  }

  /// The measure's result for the part of a group that a stored row stands for.
  @Nullable Expression measure(Measure written) {
    Measure measure = written.map(shape.terms()::canonical);
    Expression stored = shape.terms().measures().get(measure);
    if (stored != null) {
      return stored;
    }
    List<Expression> ofRows = new ArrayList<>();
    List<Expression> ofGroups = new ArrayList<>();
    for (Expression condition : measure.conditions()) {
      // One that may fail must stay behind those before it.
      Expression derived =
          ofRows.isEmpty() || Hazards.isHarmless(condition) ? condition(condition) : null;
      (derived == null ? ofRows : ofGroups).add(derived == null ? condition : derived);
    }
    stored =
        shape.terms().measures().get(new Measure(measure.function(), measure.arguments(), ofRows));
    if (stored == null && measure.function() == AggregateFunction.COUNT && ofRows.isEmpty()) {
      Expression counted = value(measure.arguments().getFirst());
      if (counted != null) {
        ofGroups.add(Expressions.not(Expressions.isNull(counted)));
        stored = shape.terms().measures().get(Measure.ROWS);
      }
    }
    return stored == null ? null : Measure.onlyWhere(ofGroups, stored);
  }

  /// @param takesEqual whether any value that is equal to the right one will do
  private @Nullable Expression derive(Expression expression, boolean takesEqual) {
    Expression stored = shape.terms().values().get(expression);
    if (stored != null
        && (takesEqual || !shape.isGrouped() || !ViewLayout.hasFloats(stored.type()))) {
      return stored;
    }
    if (expression instanceof Column column) {
      return Block.leafOf(column.index()) < leaves ? null : column;
    }
    TimeGrain grain = TimeGrain.of(expression).orElse(null);
    List<Expression> children = new ArrayList<>();
    for (Expression child : expression.children()) {
      Expression derived = derive(child, expression instanceof Expression.Condition);
      if (derived == null && grain != null && child.equals(grain.time())) {
        derived = startWithin(grain);
      }
      if (derived == null) {
        return null;
      }
      children.add(derived);
    }
    return expression.withChildren(children);
  }

  /// A stored time that lies in the same unit.
  private @Nullable Expression startWithin(TimeGrain grain) {
    return shape.terms().values().entrySet().stream()
        .filter(
            each -> TimeGrain.ofStart(each.getKey()).filter(own -> own.refines(grain)).isPresent())
        .map(each -> Expressions.cast(each.getValue(), grain.time().type()))
        .findFirst()
        .orElse(null);
  }
}
