package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Updates one aggregate's states a batch at a time, for one thread.
///
/// The columns of `values` are the call's arguments, and then those that it orders by.
interface Accumulator {
  int words();

  /// Whether a word of the state points to one of the [Blobs].
  default boolean isBlob(int word) {
    return false;
  }

  /// Whether rows are withheld in which this argument is NULL.
  default boolean skipsNull(int argument) {
    return true;
  }

  /// Adds each row to its group.
  void add(States states, Groups groups, Batch values);

  /// Adds each state of `sources` to the corresponding one of `targets`. It neither changes a
  /// source nor points into one.
  void merge(States into, Groups targets, States from, Groups sources);

  /// May rearrange a state, but not change what it stands for.
  Vector results(States states, Groups groups, VectorBuffer into);

  /// An accumulator with a quicker way to add rows that all belong to one group.
  interface Reducing extends Accumulator {
    void add(States states, int group, Batch values);
  }

  static Accumulator of(AggregateCall call, List<DataType> inputTypes, Workspace workspace) {
    List<DataType> types = call.valueColumns().stream().map(inputTypes::get).toList();
    DataType first = types.isEmpty() ? DataType.NULL : types.getFirst();
    boolean real = first.isFloatingPoint();
    AggregateFunction function = call.function();
    return switch (function) {
      case COUNT, COUNT_IF -> new Count(workspace);
      case SUM -> real ? new RealSum(workspace) : new IntegerSum(first, call.type(), workspace);
      case AVG -> new Average(first, call.type(), workspace);
      case MIN, MAX, ANY_VALUE -> {
        boolean greatest = function == AggregateFunction.MAX;
        yield Codec.usesBytes(first)
            ? new WideExtreme(first, greatest, workspace)
            : new NarrowExtreme(real, greatest, workspace);
      }
      default -> throw new UnsupportedOperationException("TODO");
    };
  }
}
