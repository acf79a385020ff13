package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.type.DataType;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// One function over a window. Positions are among the columns of the window's input.
public sealed interface WindowCall {
  DataType type();

  Frame frame();

  /// The same call, with each position that it reads replaced.
  WindowCall mapColumns(IntUnaryOperator position);

  /// The positions that it reads.
  default BitSet columns() {
    BitSet columns = new BitSet();
    var _ =
        mapColumns(
            position -> {
              columns.set(position);
              return position;
            });
    return columns;
  }

  record Aggregate(AggregateCall call, Frame frame) implements WindowCall {
    @Override
    public DataType type() {
      return call.type();
    }

    @Override
    public WindowCall mapColumns(IntUnaryOperator position) {
      return new Aggregate(call.mapColumns(position), frame);
    }
  }

  /// A ranking, or a value from another row.
  record Positional(
      WindowFunction function,
      List<Integer> arguments,
      boolean ignoreNulls,
      Frame frame,
      DataType type)
      implements WindowCall {
    @Override
    public WindowCall mapColumns(IntUnaryOperator position) {
      List<Integer> moved = arguments.stream().map(position::applyAsInt).toList();
      return new Positional(function, moved, ignoreNulls, frame, type);
    }
  }
}
