package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.aggregate.Accumulators.Feed;
import dev.sheaf.exec.aggregate.GroupSink.Target;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// GROUP BY, with or without keys or aggregates, on all threads.
///
/// A DISTINCT aggregate is a grouping of its own, by the keys and its arguments, whose groups are
/// then fed to the aggregate as rows.
public final class Aggregation {
  private Aggregation() {}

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
    List<Feed> plain = new ArrayList<>();
    Map<List<Integer>, List<Feed>> distinctByArguments = new LinkedHashMap<>();
    for (int index = 0; index < calls.size(); index++) {
      AggregateCall call = calls.get(index);
      if (needsDistinctValues(call)) {
        distinctByArguments
            .computeIfAbsent(call.arguments(), _ -> new ArrayList<>())
            .add(new Feed(index, positions(keys.size(), call.arguments().size())));
      } else {
        plain.add(new Feed(index, call.arguments()));
      }
    }

    Grouping main = new Grouping(typesOf(keys, inputTypes), calls, inputTypes, workspace);
    List<Target> targets = new ArrayList<>();
    for (List<Integer> arguments : distinctByArguments.keySet()) {
      List<Integer> columns = Stream.concat(keys.stream(), arguments.stream()).toList();
      Grouping values =
          new Grouping(typesOf(columns, inputTypes), List.of(), inputTypes, workspace);
      targets.add(new Target(values, columns, List.of()));
    }
    // Every group has distinct values, if only NULL, so those alone are enough to find the groups.
    if (!plain.isEmpty() || targets.isEmpty()) {
      targets.add(new Target(main, keys, plain));
    }

    PipelineGraph graph = input.graph();
    Pipeline last = input.into(new GroupSink(targets), profile);
    int index = 0;
    for (List<Feed> feeds : distinctByArguments.values()) {
      Sink sink = new GroupSink(List.of(new Target(main, positions(0, keys.size()), feeds)));
      Source values = new GroupSource(targets.get(index++).grouping());
      last = graph.from(values, profile.timeOnly(), last).into(sink, profile);
    }
    return graph.from(new GroupSource(main), profile, last);
  }

  private static boolean needsDistinctValues(AggregateCall call) {
    return switch (call.function()) {
      case COUNT, SUM, AVG -> call.distinct();
      case MIN, MAX, ANY_VALUE -> false;
    };
  }

  private static List<Integer> positions(int first, int count) {
    return IntStream.range(first, first + count).boxed().toList();
  }

  private static List<DataType> typesOf(List<Integer> columns, List<DataType> types) {
    return columns.stream().map(types::get).toList();
  }
}
