package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Exact percentiles of values that fit 64 bits. The state is all the values.
final class Percentiles extends Log {
  private final AggregateFunction function;
  private final boolean real;
  private final double[] fractions;
  private final Codec codec;
  private final Kernels kernels;
  private final @Nullable NestedBuilder array;

  Percentiles(AggregateCall call, DataType argument, Workspace workspace) {
    this.function = call.function();
    this.real = argument.isFloatingPoint();
    this.codec = new Codec(argument, workspace);
    this.kernels = workspace.kernels();
    boolean several = function == AggregateFunction.PERCENTILE_ARRAY;
    this.fractions = call.parameters().stream().mapToDouble(Value::asDouble).toArray();
    this.array = several ? new NestedBuilder(call.type(), workspace) : null;
  }

  /// The rank, from 0, of `percentile_disc`. A product that is too large by rounding alone is not
  /// rounded up.
  static int discreteRank(int count, double fraction) {
    double position = (count - 1) * fraction;
    return (int) Math.ceil(position - 2 * Math.ulp(position));
  }

  static double interpolate(double low, double high, double share) {
    if (share == 0 || low == high) {
      return low;
    }
    double distance = high - low;
    return Double.isFinite(distance) ? low + distance * share : low * (1 - share) + high * share;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    long encoded = codec.encode(values.column(0)).address();
    for (int row = 0; row < groups.count(); row++) {
      Memory.putLong(
          append(states, groups.get(row), Long.BYTES), Memory.getLong(encoded + 8L * row));
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count(), array != null);
    for (int i = 0; i < groups.count(); i++) {
      long word = states.at(groups.get(i), 0);
      long values = Blobs.data(word);
      int count = Blobs.length(word) / Long.BYTES;
      if (count == 0) {
        results.setNull(i);
      } else if (array != null) {
        array.clear();
        for (double fraction : fractions) {
          array.addDouble(Reals.fromOrdered(continuous(values, count, fraction)));
        }
        results.copyBytes(i, array);
      } else if (function == AggregateFunction.PERCENTILE_DISC) {
        results.set(i, Quickselect.select(values, count, discreteRank(count, fractions[0])));
      } else {
        results.set(i, continuous(values, count, fractions[0]));
      }
    }
    return array != null ? results.asBytes() : results.decodedBy(codec);
  }

  /// In the codec's form.
  private long continuous(long values, int count, double fraction) {
    double position = (count - 1) * fraction;
    int rank = (int) position;
    long low = Quickselect.select(values, count, rank);
    if (position == rank) {
      return low;
    }
    long high = kernels.reduce().min(values + 8L * (rank + 1), Long.BYTES, count - rank - 1);
    return real
        ? Reals.toOrdered(
            interpolate(Reals.fromOrdered(low), Reals.fromOrdered(high), position - rank))
        : Math.min(high, low + (long) ((double) (high - low) * (position - rank)));
  }
}
