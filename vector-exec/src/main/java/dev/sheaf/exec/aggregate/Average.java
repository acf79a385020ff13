package dev.sheaf.exec.aggregate;

import com.google.common.math.BigIntegerMath;
import com.google.common.math.LongMath;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.math.RoundingMode;

/// A count, and then a sum that cannot overflow.
final class Average implements Accumulator {
  private final Count count;
  private final Accumulator sum;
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
  public void add(States states, Groups groups, Vector values) {
    count.add(states, groups, values);
    sum.add(states.skip(1), groups, values);
  }

  @Override
  public void add(States states, int group, Vector values) {
    count.add(states, group, values);
    sum.add(states.skip(1), group, values);
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    count.merge(into, targets, from, sources);
    sum.merge(into.skip(1), targets, from.skip(1), sources);
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    States sums = states.skip(1);
    for (int i = 0; i < groups.count(); i++) {
      int group = groups.get(i);
      long rows = Memory.getLong(states.at(group, 0));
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
