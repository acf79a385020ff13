package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.estimate.Costs;
import dev.sheaf.planner.estimate.Estimate;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.estimate.Overlap;
import dev.sheaf.planner.logic.Conditions;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/// Aggregates rows in part before a join, a union or grouping sets, if that leaves far fewer.
final class PushDownAggregates {
  /// Estimates are rough, so a partial aggregation must promise groups of this many rows.
  private static final double LEAST_GROUP = 4;

  /// Below a union it saves little by itself, and is worth having only if it costs next to nothing.
  private static final double LEAST_GROUP_IN_UNION = 1000;

  private final Estimator estimator;

  /// An aggregation, whose input is these `columns` over the operator that it may be pushed into.
  private record Candidate(Plan.Aggregate whole, SplitAggregate split, List<Expression> columns) {
    List<Expression> keys() {
      return whole.keys().stream().map(columns::get).toList();
    }

    /// What the calls read.
    List<Expression> arguments() {
      return whole.calls().stream()
          .flatMap(call -> call.columns().stream().mapToObj(columns::get))
          .toList();
    }
  }

  PushDownAggregates(Estimator estimator) {
    this.estimator = estimator;
  }

  /// Works from the top down, so that a partial aggregation may be pushed in its turn.
  Plan apply(Plan plan) {
    return push(plan).orElseGet(() -> Plans.mapInputs(plan, this::apply));
  }

  private Optional<Plan> push(Plan plan) {
    if (!(plan instanceof Plan.Aggregate aggregate)
        || !(SplitAggregate.of(aggregate).orElse(null) instanceof SplitAggregate split)) {
      return Optional.empty();
    }
    Plan below = aggregate.input();
    List<Expression> columns = Columns.of(below);
    while (below instanceof Plan.Project(Plan input, List<Expression> expressions)
        && (Columns.areBare(columns) || Columns.areBare(expressions))) {
      columns.replaceAll(column -> Columns.inline(column, expressions));
      below = input;
    }
    if (!columns.stream().allMatch(Expression::isDeterministic)) {
      return Optional.empty();
    }
    Candidate candidate = new Candidate(aggregate, split, columns);
    return switch (below) {
      case Plan.Join join ->
          intoJoin(candidate, join, Side.LEFT).or(() -> intoJoin(candidate, join, Side.RIGHT));
      case Plan.Union union -> intoUnion(candidate, union);
      case Plan.Expand expand -> belowExpand(candidate, expand);
      default -> Optional.empty();
    };
  }

  private Optional<Plan> intoJoin(Candidate candidate, Plan.Join join, Side side) {
    JoinKind kind = join.kind();
    if ((kind != JoinKind.INNER && kind != JoinKind.LEFT && kind != JoinKind.RIGHT)
        || !join.condition().isDeterministic()) {
      return Optional.empty();
    }
    JoinLayout layout = new JoinLayout(join);
    BitSet own = layout.positions(side);
    boolean isPadded = side.isPadded(kind);
    for (Expression argument : candidate.arguments()) {
      // The rows that the join makes up have no partial result, so must add nothing to the whole.
      if (!layout.areWithin(argument.columns(), side)
          || !Hazards.isHarmless(argument)
          || (isPadded && !Conditions.isNull(argument, own))) {
        return Optional.empty();
      }
    }
    int start = layout.start(side);
    BitSet read = Columns.readBy(layout.conjuncts());
    read.or(Columns.readBy(candidate.keys()));
    List<Integer> keys = read.get(start, start + layout.width(side)).stream().boxed().toList();
    if (!canGroup(side.of(join), keys) || !pays(candidate.whole(), join, side, keys)) {
      return Optional.empty();
    }
    Plan partial =
        apply(
            candidate
                .split()
                .partial(
                    side.of(join), keys, at -> Columns.shift(candidate.columns().get(at), -start)));
    int growth = partial.types().size() - layout.width(side);
    IntUnaryOperator moved =
        at -> own.get(at) ? start + keys.indexOf(at - start) : at < start ? at : at + growth;
    Plan other = apply(side.other().of(join));
    Plan joined =
        new Plan.Join(
            kind,
            side == Side.LEFT ? partial : other,
            side == Side.LEFT ? other : partial,
            Columns.move(Expressions.and(layout.conjuncts()), moved));
    List<DataType> types = joined.types();
    List<Expression> partials = new ArrayList<>();
    for (AggregateCall call : candidate.whole().calls()) {
      Expression result = Columns.at(start + keys.size() + partials.size(), types);
      boolean countsPadding = isPadded && call.columns().isEmpty();
      partials.add(
          countsPadding ? Expressions.coalesce(List.of(result, Expressions.literal(1))) : result);
    }
    List<Expression> finalKeys =
        candidate.keys().stream().map(key -> Columns.move(key, moved)).toList();
    return Optional.of(candidate.split().combine(joined, finalKeys, partials));
  }

  private boolean pays(Plan.Aggregate whole, Plan.Join join, Side side, List<Integer> keys) {
    Estimate input = estimator.of(side.of(join));
    double groups = input.groups(keys);
    double left = groups / input.rows();
    if (left > 1 / LEAST_GROUP
        || keys.stream().anyMatch(key -> input.columns().get(key).isGuess())) {
      return false;
    }
    Overlap overlap = estimator.overlap(join);
    double rightRows = estimator.rows(join.right());
    // A runtime filter would get past the partial aggregation, and thin its input too.
    double found =
        side == Side.LEFT && !join.kind().keepsUnmatchedLeft() ? overlap.found(rightRows) : 1;
    double saved =
        Costs.ofAggregation(estimator.rows(join), estimator.rows(whole))
            + Costs.ofJoining(side, input.rows() * found, rightRows);
    return Costs.ofAggregation(input.rows() * found, groups * found) < saved * (1 - left);
  }

  private Optional<Plan> intoUnion(Candidate candidate, Plan.Union union) {
    Plan.Aggregate whole = candidate.whole();
    int keyCount = whole.keys().size();
    if (keyCount > 0 && estimator.rows(whole) * LEAST_GROUP_IN_UNION > estimator.rows(union)) {
      return Optional.empty();
    }
    List<Plan> partials = new ArrayList<>();
    for (Plan input : union.inputs()) {
      Plan rows = Plans.project(input, candidate.columns());
      List<DataType> types = rows.types();
      partials.add(
          apply(candidate.split().partial(rows, whole.keys(), at -> Columns.at(at, types))));
    }
    return Optional.of(combine(candidate, new Plan.Union(partials)));
  }

  /// Groups by all the sets' columns at once, and makes each set from those groups.
  private Optional<Plan> belowExpand(Candidate candidate, Plan.Expand expand) {
    List<List<Expression>> sets = expand.projections();
    BitSet read = new BitSet();
    for (List<Expression> set : sets) {
      for (Expression argument : candidate.arguments()) {
        if (!Columns.inline(argument, set).equals(Columns.inline(argument, sets.getFirst()))) {
          return Optional.empty();
        }
      }
      candidate.keys().forEach(key -> read.or(Columns.inline(key, set).columns()));
    }
    List<Integer> keys = read.stream().boxed().toList();
    Estimate input = estimator.of(expand.input());
    if (sets.size() < 2
        || !Columns.areBare(candidate.keys())
        || !canGroup(expand.input(), keys)
        || input.groups(keys) * 2 > input.rows()) {
      return Optional.empty();
    }
    Plan finest =
        apply(
            candidate
                .split()
                .partial(
                    expand.input(),
                    keys,
                    at -> Columns.inline(candidate.columns().get(at), sets.getFirst())));
    List<DataType> types = finest.types();
    List<List<Expression>> projections = new ArrayList<>();
    for (List<Expression> set : sets) {
      List<Expression> projection = new ArrayList<>();
      candidate
          .keys()
          .forEach(key -> projection.add(Columns.move(Columns.inline(key, set), keys::indexOf)));
      projection.addAll(Columns.between(keys.size(), types.size(), types));
      projections.add(projection);
    }
    return Optional.of(combine(candidate, new Plan.Expand(finest, projections)));
  }

  /// @param parts has the aggregation's keys, then its partial results
  private static Plan combine(Candidate candidate, Plan parts) {
    List<Expression> columns = Columns.of(parts);
    int keys = candidate.whole().keys().size();
    return candidate
        .split()
        .combine(parts, columns.subList(0, keys), columns.subList(keys, columns.size()));
  }

  /// With no keys there would be a group even of no rows. Grouping would make -0.0 and 0.0 one.
  private static boolean canGroup(Plan input, List<Integer> keys) {
    List<DataType> types = input.types();
    return !keys.isEmpty()
        && keys.stream()
            .map(types::get)
            .allMatch(type -> type.isComparable() && !type.isFloatingPoint());
  }
}
