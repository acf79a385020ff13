package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateStates;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Evaluates one call for the rows of a [Page], wherever that has moved.
interface WindowColumn {
  /// The values for one or more of the page's rows, starting with the one at `row`, which is where
  /// the last call's ended. They are valid until the next call.
  ///
  /// @return null if it has done a call's worth of work and needs another
  @Nullable Vector valuesFrom(int row);

  static List<WindowColumn> allOf(Page page) {
    return IntStream.range(0, page.spec().calls().size()).mapToObj(i -> of(page, i)).toList();
  }

  private static WindowColumn of(Page page, int number) {
    WindowSpec spec = page.spec();
    return switch (spec.calls().get(number)) {
      case WindowCall.Positional call ->
          call.function().readsValues() ? new ValueColumn(page, call) : new RankColumn(page, call);
      case WindowCall.Aggregate(AggregateCall call, Frame frame) -> {
        AggregateStates states = new AggregateStates(call, spec.types(), page.workspace());
        yield ScannedAggregate.suits(spec, number, states)
            ? new ScannedAggregate(page, number, frame, states)
            : new FoldedAggregate(page, number, states);
      }
    };
  }
}
