package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Updates one aggregate's states a batch at a time, for one thread. It never sees a NULL.
interface Accumulator {
  int words();

  /// Adds each row to its group.
  void add(States states, Groups groups, Vector values);

  /// Adds every row to one group.
  void add(States states, int group, Vector values);

  /// Adds each state of `sources` to the corresponding one of `targets`.
  void merge(States into, Groups targets, States from, Groups sources);

  Vector results(States states, Groups groups, VectorBuffer into);

  static Accumulator of(AggregateCall call, List<DataType> inputTypes, Workspace workspace) {
    DataType argument =
        call.arguments().isEmpty() ? DataType.NULL : inputTypes.get(call.arguments().getFirst());
    boolean real = argument.isFloatingPoint();
    return switch (call.function()) {
      case COUNT -> new Count(workspace);
      case SUM -> real ? new RealSum(workspace) : new IntegerSum(argument, call.type(), workspace);
      case AVG -> new Average(argument, call.type(), workspace);
      case MIN, MAX, ANY_VALUE -> {
        boolean greatest = call.function() == AggregateFunction.MAX;
        yield argument.isWide() || argument.physical() == PhysicalType.BYTES
            ? new WideExtreme(argument.physical(), greatest, workspace)
            : new NarrowExtreme(real, greatest, workspace);
      }
    };
  }
}
