package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// The minimum or maximum of values that fit 64 bits.
///
/// Word 0 holds the best value, mapped so that better is greater, unsigned. That makes an untouched
/// state the worst value of all, so word 1 tells whether that value itself was seen.
final class NarrowExtreme implements Accumulator.Reducing {
  private final boolean real;
  private final boolean greatest;
  private final long mapping;
  private final Kernels kernels;
  private final VectorBuffer flat;
  private final VectorBuffer longs;

  NarrowExtreme(boolean real, boolean greatest, Workspace workspace) {
    this.real = real;
    this.greatest = greatest;
    this.mapping = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
    this.kernels = workspace.kernels();
    this.flat = workspace.newVectorBuffer();
    this.longs = workspace.newVectorBuffer();
  }

  @Override
  public int words() {
    return 2;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    long address = longs.resize(ordered(values), Long.BYTES).address();
    for (int row = 0; row < groups.count(); row++) {
      offer(states, groups.get(row), Memory.getLong(address + 8L * row) ^ mapping);
    }
  }

  @Override
  public void add(States states, int group, Batch values) {
    IntegerVector vector = ordered(values);
    long best =
        greatest
            ? kernels.reduce().max(vector.address(), vector.width(), vector.length())
            : kernels.reduce().min(vector.address(), vector.width(), vector.length());
    offer(states, group, best ^ mapping);
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      if (hasValue(from, sources.get(i))) {
        offer(into, targets.get(i), Memory.getLong(from.at(sources.get(i), 0)));
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      long best = Memory.getLong(states.at(groups.get(i), 0)) ^ mapping;
      if (!hasValue(states, groups.get(i))) {
        results.setNull(i);
      } else if (real) {
        results.set(i, Reals.fromOrdered(best));
      } else {
        results.set(i, best);
      }
    }
    return real ? results.asReals() : results.asIntegers(kernels);
  }

  private static boolean hasValue(States states, int group) {
    return Memory.getLong(states.at(group, 0)) != 0 || Memory.getLong(states.at(group, 1)) != 0;
  }

  private static void offer(States states, int group, long mapped) {
    long word = states.at(group, 0);
    if (Long.compareUnsigned(mapped, Memory.getLong(word)) > 0) {
      Memory.putLong(word, mapped);
    } else if (mapped == 0) {
      Memory.putLong(states.at(group, 1), 1);
    }
  }

  private IntegerVector ordered(Batch values) {
    FlatVector vector = flat.flatten(values.column(0));
    if (!(vector instanceof RealVector reals)) {
      return (IntegerVector) vector;
    }
    long address = longs.reserve(reals.length(), Long.BYTES);
    for (int row = 0; row < reals.length(); row++) {
      Memory.putLong(address + 8L * row, Reals.toOrdered(reals.getDouble(row)));
    }
    return IntegerVector.unbounded(address, Long.BYTES, reals.length(), null);
  }
}
