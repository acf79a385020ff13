package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// One word: the count.
final class Count implements Accumulator.Reducing {
  private final Kernels kernels;

  Count(Workspace workspace) {
    this.kernels = workspace.kernels();
  }

  @Override
  public int words() {
    return 1;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    if (groups.tally() instanceof Tally(int[] few, long[] rows)) {
      for (int i = 0; i < few.length; i++) {
        increase(states.at(few[i], 0), rows[i]);
      }
      return;
    }
    for (int row = 0; row < groups.count(); row++) {
      increase(states.at(groups.get(row), 0), 1);
    }
  }

  @Override
  public void add(States states, int group, Batch values) {
    increase(states.at(group, 0), values.rows());
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      increase(into.at(targets.get(i), 0), Memory.getLong(from.at(sources.get(i), 0)));
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    long address = into.reserve(groups.count(), Long.BYTES);
    for (int i = 0; i < groups.count(); i++) {
      Memory.putLong(address + 8L * i, Memory.getLong(states.at(groups.get(i), 0)));
    }
    return IntegerVector.measured(address, Long.BYTES, groups.count(), null, kernels);
  }

  static void increase(long word, long amount) {
    Memory.putLong(word, Memory.getLong(word) + amount);
  }
}
