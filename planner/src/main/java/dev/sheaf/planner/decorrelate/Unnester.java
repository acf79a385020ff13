package dev.sheaf.planner.decorrelate;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Outer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;

/// Frees the right input of one apply from the outer row, operator by operator from the leaves.
///
/// Conditions and expressions that read the outer row are held back for as long as they can be, so
/// that most end in the apply's own join. An operator that works on groups of rows takes the inner
/// sides of held-back equalities as further keys. Only what fits neither way needs the
/// [OuterValues].
final class Unnester {
  /// Held-back expressions are copied into their readers, which could double them at each step.
  private static final int LARGEST_HELD_EXPRESSION = 200;

  private final OuterValues domain;
  private final IntSupplier ids;
  private final IdentityHashMap<Plan, Boolean> correlated = new IdentityHashMap<>();

  Unnester(OuterValues domain, IntSupplier ids) {
    this.domain = domain;
    this.ids = ids;
  }

  Correlated unnest(Plan plan) {
    if (!isCorrelated(plan)) {
      List<Expression> lookup = Subplans.hasExactlyOneRow(plan) ? List.of() : null;
      return new Correlated(plan, Columns.of(plan), List.of(), lookup);
    }
    return switch (plan) {
      case Plan.Filter filter -> {
        Correlated input = unnest(filter.input());
        yield input.where(List.of(input.inline(filter.condition())));
      }
      case Plan.Project project -> project(project);
      case Plan.Aggregate aggregate -> aggregate(aggregate);
      case Plan.Sort sort -> unnest(sort.input());
      case Plan.TopN top ->
          unnest(new Plan.Limit(new Plan.Sort(top.input(), top.keys()), 0, top.count()));
      case Plan.Limit limit -> unnest(Limits.asRowNumbers(limit));
      case Plan.Window window -> window(window);
      case Plan.Expand expand -> expand(expand);
      case Plan.Unnest unnest -> {
        Correlated input = domain.compute(unnest(unnest.input()));
        yield input.under(unnest.withInput(input.plan()), input.outputs().size());
      }
      case Plan.Union union -> {
        List<Outer> outers = outers(union);
        Plan labelled = Plans.mapInputs(union, input -> domain.label(unnest(input), outers));
        yield Correlated.byTrailingColumns(labelled, outers);
      }
      case Plan.Join join -> join(join);
      case Plan.AsOfJoin join -> labelledJoin(join);
      case Plan.Apply apply -> apply(apply);
      case Plan.With with -> with(with);
      case Plan.Recursion recursion -> recursion(recursion);
      case Plan.Phase _ -> throw new IllegalArgumentException("The plan is already distributed");
      case Plan.Leaf leaf -> Correlated.independent(leaf);
    };
  }

  private Correlated project(Plan.Project project) {
    Correlated input = unnest(project.input());
    Correlated rows = input.withOutputs(Subplans.map(project.expressions(), input::inline));
    return rows.outputs().stream().allMatch(Unnester::mayBeCopied) ? rows : domain.compute(rows);
  }

  private static boolean mayBeCopied(Expression output) {
    int[] nodes = {0};
    return !output.anyMatch(_ -> ++nodes[0] > LARGEST_HELD_EXPRESSION) && output.isDeterministic();
  }

  private Correlated aggregate(Plan.Aggregate aggregate) {
    Correlated input = domain.group(unnest(aggregate.input()));
    List<Integer> keys = Subplans.concat(aggregate.keys(), input.carried());
    Correlated groups =
        input.under(
            new Plan.Aggregate(input.plan(), keys, aggregate.calls()), aggregate.keys().size());
    if (!aggregate.keys().isEmpty()) {
      return groups;
    }
    List<Expression> results =
        Streams.zip(
                groups.outputs().stream(), aggregate.calls().stream(), Unnester::orResultOfNoRows)
            .toList();
    return new Correlated(groups.plan(), results, List.of(), groups.conditions());
  }

  /// An outer row that finds no group must still see a count of zero.
  private static Expression orResultOfNoRows(Expression result, AggregateCall call) {
    Value none = call.function().valueOfNoRows();
    return none.isNull()
        ? result
        : new Expression.Coalesce(List.of(result, new Literal(none, call.type())), call.type());
  }

  private Correlated window(Plan.Window window) {
    Correlated input = domain.group(unnest(window.input()));
    List<Integer> partition = Subplans.concat(input.carried(), window.partition());
    return input.under(
        new Plan.Window(input.plan(), partition, window.order(), window.calls()),
        input.outputs().size());
  }

  private Correlated expand(Plan.Expand expand) {
    List<Outer> outers = Outers.in(Subplans.expressions(expand), domain.applyId());
    Correlated input = domain.compute(withOutputs(unnest(expand.input()), outers));
    int width = input.outputs().size();
    List<Expression> carried = Columns.of(input.plan()).stream().skip(width).toList();
    List<List<Expression>> projections =
        expand.projections().stream()
            .map(
                row ->
                    Subplans.map(
                        row, each -> Outers.toColumns(each, outers, width - outers.size())))
            .map(row -> Subplans.concat(row, carried))
            .toList();
    return input.under(new Plan.Expand(input.plan(), projections), expand.types().size());
  }

  private Correlated join(Plan.Join join) {
    return switch (join.kind()) {
      case INNER -> innerJoin(join);
      case FULL -> labelledJoin(join);
      default -> unnest(Joins.asApply(join, ids.getAsInt()));
    };
  }

  private Correlated innerJoin(Plan.Join join) {
    Correlated left = domain.withoutLookup(unnest(join.left()));
    Correlated right = domain.withoutLookup(unnest(join.right()));
    int width = left.plan().types().size();
    Correlated pairs =
        new Correlated(
            Subplans.crossJoin(left.plan(), right.plan()),
            Subplans.concat(left.outputs(), Subplans.shift(right.outputs(), width)),
            Subplans.concat(left.conditions(), Subplans.shift(right.conditions(), width)));
    return pairs.where(List.of(pairs.inline(Joins.wholeCondition(join))));
  }

  /// For a join in which a row's fate depends on all the other side's rows for its outer row.
  private Correlated labelledJoin(Plan.Binary join) {
    List<Outer> outers = outers(join);
    Plan left = domain.label(unnest(join.left()), outers);
    Plan right = domain.label(unnest(join.right()), outers);
    return Correlated.byTrailingColumns(Joins.withinLabels(join, left, right, outers), outers);
  }

  /// The inner apply reads the outer row through further columns of its own left input.
  private Correlated apply(Plan.Apply apply) {
    Plan compared = new Plan.Filter(apply.right(), apply.condition());
    List<Outer> outers = outers(compared);
    Correlated rows = domain.withoutLookup(withOutputs(unnest(apply.left()), outers));
    boolean isRisky =
        !rows.conditions().isEmpty()
            && (Failures.mayHaveTwoRows(apply) || Failures.mayFail(apply.right()));
    Correlated left = domain.compute(isRisky ? domain.join(rows) : rows);
    int width = left.outputs().size() - outers.size();
    int added = left.plan().types().size() - width;
    Expression condition =
        apply
            .condition()
            .replaceColumns(
                column -> column.index() < width ? column : Columns.shift(column, added));
    Function<Outer, Expression> fromLeft =
        outer ->
            outers.contains(outer)
                ? new Outer(apply.id(), width + outers.indexOf(outer), outer.type())
                : outer;
    Plan moved =
        new Plan.Apply(
            apply.id(),
            apply.kind(),
            left.plan(),
            Subplans.mapExpressions(apply.right(), each -> Outers.replace(each, fromLeft)),
            Outers.toColumns(condition, outers, width));
    List<Expression> outputs = Columns.of(moved);
    outputs.subList(width, width + added).clear();
    return new Correlated(moved, outputs, left.conditions());
  }

  private Correlated with(Plan.With with) {
    List<Outer> outers = outers(with.left());
    Plan shared = outers.isEmpty() ? with.left() : domain.label(unnest(with.left()), outers);
    Correlated rows = unnest(readByLabel(with.right(), with.id(), outers));
    return rows.withPlan(new Plan.With(with.id(), shared, rows.plan()));
  }

  private Correlated recursion(Plan.Recursion recursion) {
    List<Outer> outers = outers(recursion);
    // From a start that nothing asks for, the rounds might never end.
    Plan start = domain.labelExactly(unnest(recursion.left()), outers);
    Plan step =
        domain.label(unnest(readByLabel(recursion.right(), recursion.id(), outers)), outers);
    return Correlated.byTrailingColumns(recursion.withInputs(start, step), outers);
  }

  /// Makes the readers of shared rows, which now have labels, pick those of their outer row.
  private static Plan readByLabel(Plan plan, int id, List<Outer> outers) {
    if (plan instanceof Plan.SharedScan scan && scan.id() == id) {
      List<DataType> labels = Lists.transform(outers, Outer::type);
      Plan labelled = new Plan.SharedScan(id, Subplans.concat(scan.types(), labels));
      return Plans.project(
          Subplans.filter(labelled, Link.toColumns(outers, scan.types().size())), Columns.of(scan));
    }
    return Plans.mapInputs(plan, input -> readByLabel(input, id, outers));
  }

  private static Correlated withOutputs(Correlated rows, List<Outer> more) {
    return rows.withOutputs(Subplans.concat(rows.outputs(), more));
  }

  private List<Outer> outers(Plan plan) {
    return Outers.in(plan, domain.applyId());
  }

  private boolean isCorrelated(Plan plan) {
    Boolean known = correlated.get(plan);
    if (known == null) {
      known =
          !Outers.in(Subplans.expressions(plan), domain.applyId()).isEmpty()
              || plan.inputs().stream().anyMatch(this::isCorrelated);
      correlated.put(plan, known);
    }
    return known;
  }
}
