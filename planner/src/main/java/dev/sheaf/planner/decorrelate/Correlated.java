package dev.sheaf.planner.decorrelate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Outer;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A subquery as a plan that does not read the outer row, and what is still to be done with the two
/// together. For one outer row, it gives `outputs` for each row of `plan` that passes `conditions`.
/// Those expressions read the plan's columns and the outer row.
///
/// @param lookup if not null, an outer row first finds the one row of `plan` that passes these, or
///   else a row of NULLs, as it does for an aggregate with no GROUP BY. With none, the plan has
///   exactly one row
record Correlated(
    Plan plan,
    List<Expression> outputs,
    List<Expression> conditions,
    @Nullable List<Expression> lookup) {

  Correlated(Plan plan, List<Expression> outputs, List<Expression> conditions) {
    this(plan, outputs, conditions, null);
  }

  static Correlated independent(Plan plan) {
    return new Correlated(plan, Columns.of(plan), List.of());
  }

  /// A plan whose last columns hold the values of `outers` for which each row is meant.
  static Correlated byTrailingColumns(Plan plan, List<Outer> outers) {
    List<Expression> columns = Columns.of(plan);
    int width = columns.size() - outers.size();
    return new Correlated(plan, columns.subList(0, width), Link.toColumns(outers, width));
  }

  Correlated withPlan(Plan other) {
    return new Correlated(other, outputs, conditions, lookup);
  }

  Correlated withOutputs(List<Expression> others) {
    return new Correlated(plan, others, conditions, lookup);
  }

  /// Turns an expression over the outputs into one over the plan's columns.
  Expression inline(Expression expression) {
    return Columns.inline(expression, outputs);
  }

  /// Adds conditions over the plan's columns. The plan takes those that need no outer row, unless
  /// they may fail on a row that no outer row asks for.
  Correlated where(List<Expression> more) {
    List<Expression> all =
        Expressions.conjuncts(Expressions.and(Subplans.concat(conditions, more)));
    if (lookup != null) {
      return new Correlated(plan, outputs, all, lookup);
    }
    Map<Expression, Expression> equals = new HashMap<>();
    List<Expression> pending = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (Expression conjunct : all) {
      Link link = Link.equality(conjunct).orElse(null);
      boolean isNew = link != null && equals.putIfAbsent(link.outer(), link.inner()) == null;
      (isNew ? pending : others).add(conjunct);
    }
    boolean isCorrelated = all.stream().anyMatch(Outers::occurIn);
    List<Expression> local = new ArrayList<>();
    for (Expression conjunct : others) {
      Expression simpler =
          Link.equality(conjunct)
              .<Expression>map(
                  link ->
                      new Comparison(
                          link.operator(), link.inner(), requireNonNull(equals.get(link.outer()))))
              .orElseGet(() -> substitute(conjunct, equals));
      if (Outers.occurIn(conjunct) && Failures.mayFail(simpler)) {
        // It would meet inner values that no outer row has.
        pending.add(conjunct);
        continue;
      }
      boolean isLocal =
          !Outers.occurIn(simpler) && (!isCorrelated || Failures.mayRunEarly(simpler));
      (isLocal ? local : pending).add(simpler);
    }
    return new Correlated(Subplans.filter(plan, local), outputs, pending);
  }

  /// Makes the outputs read inner values in place of the outer ones that they must equal.
  Correlated preferringInnerValues() {
    Map<Expression, Expression> equals = new HashMap<>();
    for (Expression condition : conditions) {
      Link.equality(condition).ifPresent(link -> equals.putIfAbsent(link.outer(), link.inner()));
    }
    return withOutputs(Subplans.map(outputs, output -> substitute(output, equals)));
  }

  /// Whether each outer row asks for one whole group of the plan's rows, or for none.
  boolean selectsGroups() {
    return conditions.stream()
        .allMatch(
            condition ->
                Link.equality(condition).isPresent()
                    || (condition.columns().isEmpty() && condition.isDeterministic()));
  }

  /// Makes the outputs, which must not read the outer row, the plan's first columns. The others are
  /// those that the conditions read.
  Correlated computed() {
    List<Expression> columns = new ArrayList<>(outputs);
    Map<Expression, Expression> carried = new HashMap<>();
    UnaryOperator<Expression> carry =
        value ->
            carried.computeIfAbsent(
                value,
                _ -> {
                  columns.add(value);
                  return new Column(columns.size() - 1, value.type());
                });
    List<Expression> moved =
        Subplans.map(
            conditions,
            condition ->
                Link.equality(condition)
                    .map(link -> link.on(carry.apply(link.inner())))
                    .orElseGet(() -> condition.replaceColumns(carry::apply)));
    Plan projected = Plans.project(plan, List.copyOf(columns));
    return new Correlated(projected, Columns.of(projected).subList(0, outputs.size()), moved);
  }

  /// The positions of the columns that [#computed] put after the outputs.
  List<Integer> carried() {
    return Subplans.positions(outputs.size(), plan.types().size());
  }

  /// After [#computed], for an operator over the plan that moves the carried columns to `first`.
  /// Its other columns are the outputs.
  Correlated under(Plan operator, int first) {
    List<Expression> columns = Columns.of(operator);
    columns.subList(first, first + carried().size()).clear();
    return new Correlated(operator, columns, Subplans.shift(conditions, first - outputs.size()));
  }

  private static Expression substitute(Expression expression, Map<Expression, Expression> equals) {
    return Outers.replace(
        expression,
        outer -> {
          Expression inner = equals.getOrDefault(outer, outer);
          return inner.type().equals(outer.type()) ? inner : outer;
        });
  }
}
