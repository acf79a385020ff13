package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.estimate.Costs;
import dev.sheaf.planner.estimate.Estimate;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.logic.Conditions;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.logic.Lineage;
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
import java.util.function.UnaryOperator;

/// Finds the lowest input, in a tree of joins, that has all an aggregation's arguments and is worth
/// aggregating by the columns that the joins and the aggregation's keys read. A join then repeats
/// or drops a partial result just as it would have each of its rows.
final class AggregateBelowJoins {
  /// Estimates are rough, so the saving must be this many times the cost.
  private static final double MARGIN = 1.5;

  private final SplitAggregate split;
  private final Estimator estimator;
  private final UnaryOperator<Plan> optimizer;

  /// What the operators above a plan mean for it.
  ///
  /// @param onPlan says an argument, which is over the aggregation's source, over the plan
  /// @param read the plan's columns that they read, apart from arguments
  /// @param cost of their work on the plan's rows
  /// @param found the share of its rows that their runtime filters leave
  private record Above(UnaryOperator<Expression> onPlan, BitSet read, double cost, double found) {}

  /// A plan with a partial aggregation in it.
  ///
  /// @param moved where each column that is read has gone
  /// @param results the position of the first partial result
  /// @param isPadded whether a join makes up rows in which those are NULL
  private record Pushed(Plan plan, IntUnaryOperator moved, int results, boolean isPadded) {}

  /// @param optimizer is applied to what is below the joins
  AggregateBelowJoins(SplitAggregate split, Estimator estimator, UnaryOperator<Plan> optimizer) {
    this.split = split;
    this.estimator = estimator;
    this.optimizer = optimizer;
  }

  /// The aggregation's keys, then its partial results.
  Optional<Plan> parts(Plan.Join join) {
    if (!split.arguments().stream().allMatch(Hazards::isHarmless)) {
      return Optional.empty();
    }
    double cost =
        Costs.ofAggregation(
            estimator.rows(join),
            estimator.rows(split.whole()),
            split.keys().stream().map(Expression::type).toList());
    return below(join, new Above(UnaryOperator.identity(), Columns.readBy(split.keys()), cost, 1))
        .map(this::parts);
  }

  private Plan parts(Pushed pushed) {
    List<DataType> types = pushed.plan().types();
    List<Expression> columns = new ArrayList<>();
    split.keys().forEach(key -> columns.add(Columns.move(key, pushed.moved())));
    int position = pushed.results();
    for (AggregateCall call : split.whole().calls()) {
      Expression result = Columns.at(position++, types);
      boolean countsPadding = pushed.isPadded() && call.columns().isEmpty();
      columns.add(
          countsPadding ? Expressions.coalesce(List.of(result, Expressions.literal(1))) : result);
    }
    return Plans.project(pushed.plan(), columns);
  }

  private Optional<Pushed> below(Plan plan, Above above) {
    if (plan instanceof Plan.Project(Plan input, List<Expression> columns)
        && Columns.areBare(columns)) {
      IntUnaryOperator source = position -> Lineage.source(columns.get(position));
      BitSet read = new BitSet();
      above.read().stream().map(source).forEach(read::set);
      UnaryOperator<Expression> onInput = it -> Columns.inline(above.onPlan().apply(it), columns);
      return below(input, new Above(onInput, read, above.cost(), above.found()))
          .map(
              it -> new Pushed(it.plan(), source.andThen(it.moved()), it.results(), it.isPadded()));
    }
    return plan instanceof Plan.Join join
            && !join.kind().marks()
            && join.kind() != JoinKind.SINGLE
            && join.condition().isDeterministic()
        ? into(join, Side.LEFT, above).or(() -> into(join, Side.RIGHT, above))
        : Optional.empty();
  }

  private Optional<Pushed> into(Plan.Join join, Side side, Above above) {
    JoinKind kind = join.kind();
    JoinLayout layout = new JoinLayout(join);
    BitSet own = layout.positions(side);
    UnaryOperator<Expression> onPair =
        argument -> Columns.shift(above.onPlan().apply(argument), layout.outputStart());
    // The rows that a join makes up have no partial result, so must add nothing to the whole.
    if (!side.isOutput(kind)
        || !split.arguments().stream()
            .map(onPair)
            .allMatch(
                it ->
                    layout.areWithin(it.columns(), side)
                        && (!side.isPadded(kind) || Conditions.isNull(it, own)))) {
      return Optional.empty();
    }
    int start = layout.start(side);
    BitSet read = Columns.readBy(layout.conjuncts());
    above.read().stream().forEach(position -> read.set(layout.outputStart() + position));
    Plan input = side.of(join);
    double rightRows = estimator.rows(join.right());
    double found =
        side == Side.LEFT && !kind.keepsUnmatchedLeft()
            ? above.found() * estimator.overlap(join).found(rightRows)
            : above.found();
    Above ofInput =
        new Above(
            argument -> Columns.shift(onPair.apply(argument), -start),
            read.get(start, start + layout.width(side)),
            above.cost() + Costs.ofJoining(side, estimator.rows(input) * found, rightRows),
            found);
    return below(input, ofInput)
        .or(() -> aggregate(input, ofInput))
        .map(it -> rejoin(join, layout, side, it));
  }

  private Optional<Pushed> aggregate(Plan input, Above above) {
    List<Integer> keys = above.read().stream().boxed().toList();
    Estimate estimate = estimator.of(input);
    if (!SplitAggregate.canGroup(input, keys)
        || keys.stream().anyMatch(key -> estimate.columns().get(key).isGuess())) {
      return Optional.empty();
    }
    List<Expression> columns = Columns.at(keys, input);
    double groups = estimate.groups(keys);
    double cost =
        Costs.ofAggregation(
            estimate.rows() * above.found(),
            groups * above.found(),
            columns.stream().map(Expression::type).toList());
    if (cost * MARGIN >= above.cost() * (1 - groups / estimate.rows())) {
      return Optional.empty();
    }
    Plan partial = split.partial(optimizer.apply(input), columns, above.onPlan());
    return Optional.of(new Pushed(partial, keys::indexOf, keys.size(), /* isPadded= */ false));
  }

  private Pushed rejoin(Plan.Join join, JoinLayout layout, Side side, Pushed input) {
    JoinKind kind = join.kind();
    int start = layout.start(side);
    int growth = input.plan().types().size() - layout.width(side);
    IntUnaryOperator inPair =
        at ->
            layout.sideOf(at) == side
                ? start + input.moved().applyAsInt(at - start)
                : at + (side == Side.LEFT ? growth : 0);
    Plan other = optimizer.apply(side.other().of(join));
    int skipped = layout.outputStart();
    return new Pushed(
        new Plan.Join(
            kind,
            side == Side.LEFT ? input.plan() : other,
            side == Side.LEFT ? other : input.plan(),
            Columns.move(Expressions.and(layout.conjuncts()), inPair)),
        at -> inPair.applyAsInt(at + skipped) - skipped,
        start - skipped + input.results(),
        input.isPadded() || side.isPadded(kind));
  }
}
