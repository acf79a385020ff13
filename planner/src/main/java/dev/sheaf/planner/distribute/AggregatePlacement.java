package dev.sheaf.planner.distribute;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.PartialStates;
import dev.sheaf.exec.aggregate.StateColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.session.Settings;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Runs an aggregation whose groups are spread over the nodes, in two phases if that sends less.
record AggregatePlacement(Movers movers, Estimator estimator, Settings settings) {
  /// So few groups are finished soonest on the coordinator, where most will go in any case.
  private static final double FEW_GROUPS = 20_000;

  /// Whether it has to see the rows themselves in one place.
  static boolean needsAllRows(Plan.Aggregate aggregate) {
    return aggregate.keys().isEmpty() && !canSplit(aggregate);
  }

  Placed place(Plan.Aggregate aggregate, Placed input) {
    if (movers.findsTogether(input, aggregate.keys())) {
      return whole(aggregate, input);
    }
    List<Integer> distinct = onlyDistinctColumns(aggregate);
    if (!distinct.isEmpty()) {
      return byDistinctValues(aggregate, distinct, input);
    }
    List<Integer> kept = keptColumns(aggregate);
    boolean shrinks =
        estimator.of(aggregate.input()).groups(kept) < estimator.rows(aggregate.input()) / 2;
    if (canSplit(aggregate)
        && (shrinks || kept.isEmpty() || settings.distributionThreshold() == 0)) {
      return inPhases(aggregate, kept, input);
    }
    return whole(
        aggregate,
        aggregate.keys().isEmpty()
            ? movers.gather(input)
            : movers.shuffle(input, aggregate.keys()));
  }

  private static boolean canSplit(Plan.Aggregate aggregate) {
    List<DataType> types = aggregate.input().types();
    return aggregate.calls().stream().allMatch(call -> PartialStates.suit(call) || call.distinct())
        && keptColumns(aggregate).stream().allMatch(column -> types.get(column).isComparable());
  }

  /// The keys, and then what the calls that take distinct rows read.
  private static List<Integer> keptColumns(Plan.Aggregate aggregate) {
    return Stream.concat(
            aggregate.keys().stream(),
            aggregate.calls().stream()
                .filter(call -> !PartialStates.suit(call))
                .flatMap(call -> call.columns().stream().boxed())
                .distinct()
                .filter(column -> !aggregate.keys().contains(column)))
        .toList();
  }

  /// The arguments that all its calls share, if they all take distinct rows, in any order.
  private static List<Integer> onlyDistinctColumns(Plan.Aggregate aggregate) {
    List<AggregateCall> calls = aggregate.calls();
    boolean agree =
        !calls.isEmpty()
            && calls.stream()
                .allMatch(
                    call ->
                        call.distinct()
                            && call.filter() == AggregateCall.NO_FILTER
                            && call.order().isEmpty()
                            && call.arguments().equals(calls.getFirst().arguments()));
    return agree && canSplit(aggregate) && !PartialStates.suit(calls.getFirst())
        ? calls.getFirst().arguments()
        : List.of();
  }

  private static Placed whole(Plan.Aggregate aggregate, Placed input) {
    List<Integer> keys = aggregate.keys();
    return new Placed(
        aggregate.withInput(input.plan()), input.rows().through(keys.size(), keys::get));
  }

  /// Finds the distinct values on all nodes, however few the groups are.
  private Placed byDistinctValues(Plan.Aggregate aggregate, List<Integer> distinct, Placed input) {
    List<Integer> columns =
        Stream.concat(aggregate.keys().stream(), distinct.stream()).distinct().toList();
    Plan.Aggregate values = new Plan.Aggregate(aggregate.input(), columns, List.of());
    List<AggregateCall> calls =
        aggregate.calls().stream()
            .map(
                call ->
                    new AggregateCall(
                        call.function(),
                        call.mapColumns(columns::indexOf).arguments(),
                        call.parameters(),
                        false,
                        AggregateCall.NO_FILTER,
                        List.of(),
                        call.type()))
            .toList();
    return place(
        new Plan.Aggregate(values, aggregate.keys().stream().map(columns::indexOf).toList(), calls),
        place(values, input));
  }

  private Placed inPhases(Plan.Aggregate aggregate, List<Integer> kept, Placed input) {
    List<DataType> rowTypes = List.copyOf(aggregate.input().types());
    List<AggregateCall> calls = aggregate.calls();
    List<Integer> merged =
        IntStream.range(0, calls.size())
            .filter(index -> PartialStates.suit(calls.get(index)))
            .boxed()
            .toList();
    List<AggregateCall> partials = merged.stream().map(calls::get).toList();
    Placed parts =
        new Placed(
            new Plan.PartialAggregate(
                input.plan(), kept, partials, PartialStates.types(partials, rowTypes)),
            Partitioning.ANY);
    List<Integer> keys = IntStream.range(0, aggregate.keys().size()).boxed().toList();
    boolean isSmall =
        estimator.of(aggregate.input()).groups(kept)
            <= Math.min(FEW_GROUPS, (double) settings.distributionThreshold());
    Placed moved = keys.isEmpty() || isSmall ? movers.gather(parts) : movers.shuffle(parts, keys);
    List<AggregateCall> finals =
        calls.stream()
            .map(call -> PartialStates.suit(call) ? call : call.mapColumns(kept::indexOf))
            .toList();
    return new Placed(
        new Plan.FinalAggregate(
            moved.plan(), keys, finals, new StateColumns(kept.size(), merged, rowTypes)),
        moved.rows());
  }
}
