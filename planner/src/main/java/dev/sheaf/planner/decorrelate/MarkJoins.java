package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;

/// Adds to the outer rows the mark of EXISTS, IN, ANY or ALL: the three-valued OR of a test over
/// the subquery's rows. Wherever the test allows, that takes linear time.
final class MarkJoins {
  private static final Literal UNKNOWN = new Literal(Value.NULL, DataType.BOOLEAN);

  private final Shared left;
  private final Function<Plan, Correlated> unnest;
  private final IntSupplier ids;

  MarkJoins(Shared left, Function<Plan, Correlated> unnest, IntSupplier ids) {
    this.left = left;
    this.unnest = unnest;
    this.ids = ids;
  }

  /// @param test over the right's columns and the outer row
  /// @param nullIsFalse whether the mark may be FALSE where it should be NULL
  Plan mark(Plan right, Expression test, boolean nullIsFalse) {
    Optional<Link> inequality =
        Link.comparison(test).filter(link -> !Link.isEquality(link.operator()));
    if (inequality.isPresent()) {
      return markByExtremes(right, inequality.get());
    }
    boolean isExists = test.equals(Literal.TRUE);
    Correlated rows = unnest.apply(isExists ? withoutLimit(right) : right);
    Expression inlined = rows.inline(test);
    if (rows.lookup() != null) {
      return markByOneRow(rows, inlined);
    }
    if (isExists && rows.conditions().isEmpty()) {
      Plan first = new Plan.Limit(new Plan.Project(rows.plan(), List.of()), 0, 1);
      return exists(left.lastRead(), Correlated.independent(first));
    }
    if (isExists || nullIsFalse) {
      return exists(left.lastRead(), rows.where(List.of(inlined)));
    }
    Optional<Link> key = Link.comparison(inlined).filter(MarkJoins::isKey);
    return key.isPresent() && rows.conditions().isEmpty()
        ? markByKey(rows.plan(), key.get())
        : markByTwoJoins(rows, inlined);
  }

  /// What does not change whether there are rows.
  private static Plan withoutLimit(Plan plan) {
    return switch (plan) {
      case Plan.Project project -> withoutLimit(project.input());
      case Plan.Sort sort -> withoutLimit(sort.input());
      case Plan.Limit limit when limit.offset() == 0 && limit.count() > 0 ->
          withoutLimit(limit.input());
      case Plan.Aggregate groups when !groups.keys().isEmpty() -> withoutLimit(groups.input());
      default -> plan;
    };
  }

  private Plan markByOneRow(Correlated row, Expression test) {
    Expression mark =
        row.conditions().isEmpty()
            ? test
            : Expressions.caseWhen(
                List.of(new When(Expressions.and(row.conditions()), test)), Literal.FALSE);
    return RowJoins.attach(
        JoinKind.LEFT,
        left.lastRead(),
        new Correlated(row.plan(), List.of(mark), List.of(), row.lookup()));
  }

  /// If any value passes an inequality, the least or the greatest does.
  private Plan markByExtremes(Plan right, Link test) {
    DataType type = test.inner().type();
    List<AggregateCall> calls = new ArrayList<>();
    calls.add(new AggregateCall(AggregateFunction.COUNT, List.of(), false, DataType.BIGINT));
    calls.add(new AggregateCall(AggregateFunction.COUNT, List.of(0), false, DataType.BIGINT));
    List<AggregateFunction> extremes =
        switch (test.operator()) {
          case LESS, LESS_OR_EQUAL -> List.of(AggregateFunction.MIN);
          case GREATER, GREATER_OR_EQUAL -> List.of(AggregateFunction.MAX);
          default -> List.of(AggregateFunction.MIN, AggregateFunction.MAX);
        };
    extremes.forEach(extreme -> calls.add(new AggregateCall(extreme, List.of(0), false, type)));
    Plan summary =
        new Plan.Aggregate(new Plan.Project(right, List.of(test.inner())), List.of(), calls);
    List<Expression> columns = Columns.of(summary);
    Expression rows = columns.get(0);
    Expression hasNull = new Comparison(ComparisonOperator.LESS, columns.get(1), rows);
    List<Expression> passes =
        new ArrayList<>(Subplans.map(columns.subList(2, calls.size()), test::on));
    passes.add(Expressions.and(List.of(hasNull, UNKNOWN)));
    Expression hasRows = new Comparison(ComparisonOperator.GREATER, rows, Expressions.literal(0));
    Correlated row = unnest.apply(summary);
    return markByOneRow(row, row.inline(Expressions.and(List.of(hasRows, Expressions.or(passes)))));
  }

  private static boolean isKey(Link link) {
    return link.operator() == ComparisonOperator.EQUAL
        && link.inner().type().scale() == link.outer().type().scale();
  }

  private Plan markByKey(Plan right, Link key) {
    List<Expression> columns = Columns.of(left.lastRead());
    int width = columns.size();
    Plan keyed =
        new Plan.Project(
            left.lastRead(), Subplans.concat(columns, List.of(Outers.onPair(key.outer(), width))));
    Plan marked =
        new Plan.Join(
            JoinKind.IN_MARK,
            keyed,
            Plans.project(right, List.of(key.inner())),
            List.of(new JoinKey(width, 0, /* nullSafe= */ false)),
            Literal.TRUE,
            List.of());
    return new Plan.Project(
        marked, Subplans.concat(columns, List.of(Columns.of(marked).getLast())));
  }

  /// One join looks for a row on which the test is TRUE, and another for one on which it is NULL.
  private Plan markByTwoJoins(Correlated rows, Expression test) {
    List<Expression> columns = Columns.of(left.lastRead());
    Shared right = new Shared(rows.plan(), ids);
    Plan once = exists(left.lastRead(), rows.withPlan(right.read()).where(List.of(test)));
    Plan twice = exists(once, unknowns(rows.withPlan(right.lastRead()), test));
    Expression isTrue = new Column(columns.size(), DataType.BOOLEAN);
    Expression isUnknown = new Column(columns.size() + 1, DataType.BOOLEAN);
    Expression mark = Expressions.or(List.of(isTrue, Expressions.and(List.of(isUnknown, UNKNOWN))));
    return right.define(new Plan.Project(twice, Subplans.concat(columns, List.of(mark))));
  }

  /// The rows on which the test is NULL.
  ///
  /// For comparisons that takes a NULL operand, so an outer row that has none need only meet the
  /// inner rows that have one. A flag, as a further key of the join, makes it so.
  private static Correlated unknowns(Correlated rows, Expression test) {
    List<Expression> conjuncts = Expressions.conjuncts(test);
    List<Link> links =
        conjuncts.stream()
            .flatMap(conjunct -> Link.comparison(conjunct).stream())
            .filter(link -> link.operator() != ComparisonOperator.NULL_SAFE_EQUAL)
            .toList();
    List<Expression> isUnknown = List.of(Expressions.isNull(test));
    if (links.size() < conjuncts.size()) {
      return rows.where(isUnknown);
    }
    List<Expression> columns = Columns.of(rows.plan());
    Plan flagged =
        new Plan.Expand(
            rows.plan(),
            List.of(
                Subplans.concat(columns, List.of(Literal.TRUE)),
                Subplans.concat(columns, List.of(Literal.FALSE))));
    Expression flag = new Column(columns.size(), DataType.BOOLEAN);
    List<Expression> meets =
        List.of(
            new Comparison(ComparisonOperator.EQUAL, flag, anyIsNull(links, Link::outer)),
            Expressions.or(List.of(flag, anyIsNull(links, Link::inner))));
    return rows.withPlan(flagged)
        .where(links.size() == 1 ? meets : Subplans.concat(meets, isUnknown));
  }

  private static Expression anyIsNull(List<Link> links, Function<Link, Expression> side) {
    return Expressions.or(links.stream().map(side).map(Expressions::isNull).toList());
  }

  private static Plan exists(Plan outer, Correlated rows) {
    Expression condition = Outers.onPair(Expressions.and(rows.conditions()), outer.types().size());
    return new Plan.Join(JoinKind.LEFT_MARK, outer, rows.plan(), condition);
  }
}
