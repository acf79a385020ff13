package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.estimate.Estimate;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Aggregates rows in part before joins, a union or grouping sets, if that pays.
final class PushDownAggregates {
  /// Below a union it saves little by itself, and is worth having only if it costs next to nothing.
  private static final double LEAST_GROUP_IN_UNION = 1000;

  private final Estimator estimator;

  PushDownAggregates(Estimator estimator) {
    this.estimator = estimator;
  }

  /// Works from the top down, so that a partial aggregation may be pushed in its turn.
  Plan apply(Plan plan) {
    Optional<Plan> pushed =
        plan instanceof Plan.Aggregate aggregate
            ? SplitAggregate.of(aggregate).flatMap(split -> parts(split).map(split::combine))
            : Optional.empty();
    return pushed.orElseGet(() -> Plans.mapInputs(plan, this::apply));
  }

  /// The aggregation's keys, then its partial results.
  private Optional<Plan> parts(SplitAggregate split) {
    return switch (split.source()) {
      case Plan.Join join -> new AggregateBelowJoins(split, estimator, this::apply).parts(join);
      case Plan.Union union -> belowUnion(split, union);
      case Plan.Expand expand -> belowExpand(split, expand);
      default -> Optional.empty();
    };
  }

  private Optional<Plan> belowUnion(SplitAggregate split, Plan.Union union) {
    List<Expression> keys = split.keys();
    if (!keys.isEmpty()
        && estimator.rows(split.whole()) * LEAST_GROUP_IN_UNION > estimator.rows(union)) {
      return Optional.empty();
    }
    return Optional.of(
        Plans.mapInputs(
            union, input -> apply(split.partial(input, keys, UnaryOperator.identity()))));
  }

  /// Groups by all the sets' columns at once, and makes each set from those groups.
  private Optional<Plan> belowExpand(SplitAggregate split, Plan.Expand expand) {
    List<List<Expression>> sets = expand.projections();
    UnaryOperator<Expression> onInput = argument -> Columns.inline(argument, sets.getFirst());
    BitSet read = new BitSet();
    for (List<Expression> set : sets) {
      if (!split.arguments().stream()
          .allMatch(it -> Columns.inline(it, set).equals(onInput.apply(it)))) {
        return Optional.empty();
      }
      split.keys().forEach(key -> read.or(Columns.inline(key, set).columns()));
    }
    List<Integer> keys = read.stream().boxed().toList();
    Estimate input = estimator.of(expand.input());
    if (sets.size() < 2
        || !Columns.areBare(split.keys())
        || !SplitAggregate.canGroup(expand.input(), keys)
        || input.groups(keys) * 2 > input.rows()) {
      return Optional.empty();
    }
    Plan finest = apply(split.partial(expand.input(), Columns.at(keys, expand.input()), onInput));
    List<DataType> types = finest.types();
    List<List<Expression>> projections = new ArrayList<>();
    for (List<Expression> set : sets) {
      List<Expression> projection = new ArrayList<>();
      split
          .keys()
          .forEach(key -> projection.add(Columns.move(Columns.inline(key, set), keys::indexOf)));
      projection.addAll(Columns.between(keys.size(), types.size(), types));
      projections.add(projection);
    }
    return Optional.of(new Plan.Expand(finest, projections));
  }
}
