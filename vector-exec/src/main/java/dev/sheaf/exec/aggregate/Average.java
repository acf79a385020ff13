package dev.sheaf.exec.aggregate;

import com.google.common.math.BigIntegerMath;
import com.google.common.math.LongMath;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.math.RoundingMode;

/// A sum that cannot overflow, and then a count.
final class Average implements Accumulator.Reducing {
  private final Count count;
  private final Accumulator.Reducing sum;
  private final DataType type;
  private final Kernels kernels;

  /// Ten to the power of the places that a decimal gains.
  private final long upscale;

  Average(DataType argument, DataType type, Workspace workspace) {
    this.count = new Count(workspace);
    this.sum =
        argument.isFloatingPoint()
            ? new RealSum(workspace)
            : new IntegerSum(argument, type, workspace);
    this.type = type;
    this.kernels = workspace.kernels();
    this.upscale = LongMath.pow(10, type.scale() - argument.scale());
  }

  @Override
  public int words() {
    return 1 + sum.words();
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    count.add(counts(states), groups, values);
    sum.add(states, groups, values);
  }

  @Override
  public void add(States states, int group, Batch values) {
    count.add(counts(states), group, values);
    sum.add(states, group, values);
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    count.merge(counts(into), targets, counts(from), sources);
    sum.merge(into, targets, from, sources);
  }

  @Override
  public Vector results(States sums, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    States counts = counts(sums);
    for (int i = 0; i < groups.count(); i++) {
      int group = groups.get(i);
      long rows = Memory.getLong(counts.at(group, 0));
      if (rows == 0) {
        results.setNull(i);
      } else if (!(sum instanceof IntegerSum exact)) {
        results.set(i, RealSum.get(sums.at(group, 0)) / (double) rows);
      } else if (type.isDecimal()) {
        setDecimal(results, i, exact, sums, group, rows);
      } else {
        double total =
            exact.isSmall(sums, group)
                ? (double) IntegerSum.small(sums, group)
                : exact.total(sums, group).doubleValue();
        results.set(i, total / (double) rows);
      }
    }
    return type.isDecimal() ? results.asIntegers(kernels) : results.asReals();
  }

  private States counts(States states) {
    return states.skip(sum.words());
  }

  private void setDecimal(
      Results results, int row, IntegerSum exact, States sums, int group, long rows) {
    long small = IntegerSum.small(sums, group);
    if (exact.isSmall(sums, group) && Math.abs(small) <= Long.MAX_VALUE / upscale) {
      results.set(row, LongMath.divide(small * upscale, rows, RoundingMode.HALF_UP));
    } else {
      BigInteger scaled = exact.total(sums, group).multiply(BigInteger.valueOf(upscale));
      BigInteger mean =
          BigIntegerMath.divide(scaled, BigInteger.valueOf(rows), RoundingMode.HALF_UP);
      results.set(row, mean, type, "avg");
    }
  }
}
