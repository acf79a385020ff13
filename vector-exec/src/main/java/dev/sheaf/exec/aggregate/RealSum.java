package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// One word: the sum with its sign flipped. An untouched state is thus -0.0, which no sum is.
final class RealSum implements Accumulator.Reducing {
  private final Kernels kernels;
  private final VectorBuffer flat;

  RealSum(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.flat = workspace.newVectorBuffer();
  }

  static double get(long word) {
    return -Memory.getDouble(word);
  }

  @Override
  public int words() {
    return 1;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    RealVector reals = (RealVector) flat.flatten(values.column(0));
    for (int row = 0; row < groups.count(); row++) {
      add(states.at(groups.get(row), 0), reals.getDouble(row) + 0.0);
    }
  }

  @Override
  public void add(States states, int group, Batch values) {
    double sum = kernels.reduce().sumReals(flat.flatten(values.column(0)).address(), values.rows());
    add(states.at(group, 0), sum + 0.0);
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      add(into.at(targets.get(i), 0), get(from.at(sources.get(i), 0)));
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      long word = states.at(groups.get(i), 0);
      if (Memory.getLong(word) == 0) {
        results.setNull(i);
      } else {
        results.set(i, get(word));
      }
    }
    return results.asReals();
  }

  private static void add(long word, double value) {
    Memory.putDouble(word, -(get(word) + value));
  }
}
