package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.aggregate.Accumulators.Feed;
import dev.sheaf.exec.aggregate.GroupSink.Target;
import dev.sheaf.exec.numbering.KeyNumbers;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// GROUP BY, with or without keys or aggregates, on all threads.
///
/// A DISTINCT aggregate is a grouping of its own, by the keys and its arguments, whose groups are
/// then fed to the aggregate as rows.
public final class Aggregation {
  private Aggregation() {}

  private static final AggregateCall COUNT_ROWS =
      new AggregateCall(AggregateFunction.COUNT, List.of(), false, DataType.BIGINT);

  /// Some columns' different values, in the rows that pass a filter.
  ///
  /// @param counted whether each is followed by the number of its rows
  private record DistinctValues(List<Integer> columns, int filter, boolean counted) {}

  /// Ends `input`, and returns the flow of its groups, in no order: the keys, then the aggregates.
  ///
  /// @param keys positions among the input's columns
  public static Flow add(
      Flow input,
      List<Integer> keys,
      List<AggregateCall> calls,
      List<DataType> inputTypes,
      Workspace workspace,
      Profile profile) {
    return run(
        input, keys, calls, inputTypes, StateColumns.NONE, GroupSource::new, workspace, profile);
  }

  /// Likewise, but the keys are followed by [PartialStates], which all the calls must suit.
  public static Flow addPartial(
      Flow input,
      List<Integer> keys,
      List<AggregateCall> calls,
      List<DataType> inputTypes,
      Workspace workspace,
      Profile profile) {
    return run(
        input, keys, calls, inputTypes, StateColumns.NONE, PartialStates::new, workspace, profile);
  }

  /// Likewise, for an input in flat vectors that holds the states of some of the calls.
  public static Flow addFinal(
      Flow input,
      List<Integer> keys,
      List<AggregateCall> calls,
      List<DataType> inputTypes,
      StateColumns states,
      Workspace workspace,
      Profile profile) {
    // The rows that the states have seen get columns of their own, of which only the types are
    // used.
    List<AggregateCall> moved = new ArrayList<>(calls);
    states
        .calls()
        .forEach(
            index ->
                moved.set(
                    index, calls.get(index).mapColumns(column -> column + inputTypes.size())));
    List<DataType> types = Stream.concat(inputTypes.stream(), states.rowTypes().stream()).toList();
    return run(input, keys, moved, types, states, GroupSource::new, workspace, profile);
  }

  private static Flow run(
      Flow input,
      List<Integer> keys,
      List<AggregateCall> calls,
      List<DataType> inputTypes,
      StateColumns states,
      Function<Grouping, Source> output,
      Workspace workspace,
      Profile profile) {
    List<Feed> plain = new ArrayList<>();
    Map<DistinctValues, List<Feed>> distinct = new LinkedHashMap<>();
    for (int index = 0; index < calls.size(); index++) {
      AggregateCall call = calls.get(index);
      if (states.calls().contains(index)) {
        continue;
      }
      if (call.distinct() && !call.function().ignoresDuplicates()) {
        List<Integer> columns = call.valueColumns().stream().distinct().toList();
        List<Integer> moved =
            call.valueColumns().stream().map(each -> keys.size() + columns.indexOf(each)).toList();
        distinct
            .computeIfAbsent(
                new DistinctValues(columns, call.filter(), false), _ -> new ArrayList<>())
            .add(new Feed(index, moved, AggregateCall.NO_FILTER));
      } else if (takesCounts(call)) {
        distinct
            .computeIfAbsent(
                new DistinctValues(call.arguments(), call.filter(), true), _ -> new ArrayList<>())
            .add(new Feed(index, List.of(keys.size(), keys.size() + 1), AggregateCall.NO_FILTER));
      } else {
        plain.add(Feed.of(index, call));
      }
    }
    Spill spill = new Spill(workspace, profile);
    Map<Integer, KeyNumbers> numbers = new ConcurrentHashMap<>();
    BiFunction<List<Integer>, List<AggregateCall>, Grouping> groupingBy =
        (columns, aggregates) ->
            new Grouping(
                columns.stream().map(inputTypes::get).toList(),
                aggregates,
                inputTypes,
                key ->
                    numbers.computeIfAbsent(
                        columns.get(key),
                        column ->
                            new KeyNumbers(inputTypes.get(column).physical(), spill.workspace())),
                spill);
    Grouping main = groupingBy.apply(keys, calls);
    List<Target> targets = new ArrayList<>();
    for (DistinctValues each : distinct.keySet()) {
      List<Integer> columns = Stream.concat(keys.stream(), each.columns.stream()).toList();
      List<AggregateCall> counts = each.counted ? List.of(COUNT_ROWS) : List.of();
      List<Feed> feeds = each.counted ? List.of(Feed.of(0, COUNT_ROWS)) : List.of();
      Grouping values = groupingBy.apply(columns, counts);
      values.feedAnother();
      targets.add(new Target(values, columns, feeds, each.filter));
    }
    // Every group has distinct values, if only NULL, so unless a filter hides them those alone are
    // enough to find the groups.
    if (!plain.isEmpty()
        || !states.calls().isEmpty()
        || targets.stream().allMatch(target -> target.filter() != AggregateCall.NO_FILTER)) {
      targets.add(new Target(main, keys, plain, AggregateCall.NO_FILTER, states));
    }
    PipelineGraph graph = input.graph();
    Pipeline last = input.into(new GroupSink(targets), profile);
    int index = 0;
    for (List<Feed> feeds : distinct.values()) {
      List<Integer> leading = IntStream.range(0, keys.size()).boxed().toList();
      Sink sink = new GroupSink(List.of(new Target(main, leading, feeds, AggregateCall.NO_FILTER)));
      Source values = new GroupSource(targets.get(index++).grouping());
      last = graph.from(values, profile.timeOnly(), last).into(sink, profile);
    }
    return graph.from(output.apply(main), profile, last);
  }

  /// Whether the call needs the exact count of each value, which a grouping finds fastest.
  private static boolean takesCounts(AggregateCall call) {
    return call.filter() == AggregateCall.NO_FILTER
        && (call.function() == AggregateFunction.MODE
            || call.function() == AggregateFunction.HISTOGRAM);
  }
}
