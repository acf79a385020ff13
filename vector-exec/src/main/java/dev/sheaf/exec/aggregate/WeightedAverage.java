package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// Two doubles: the sum of the weighted values, and that of the weights.
final class WeightedAverage implements Accumulator {
  private final VectorBuffer flatValues;
  private final VectorBuffer flatWeights;

  WeightedAverage(Workspace workspace) {
    this.flatValues = workspace.newVectorBuffer();
    this.flatWeights = workspace.newVectorBuffer();
  }

  @Override
  public int words() {
    return 2;
  }

  @Override
  public void add(States states, Groups groups, Batch batch) {
    RealVector values = (RealVector) flatValues.flatten(batch.column(0));
    RealVector weights = (RealVector) flatWeights.flatten(batch.column(1));
    for (int row = 0; row < groups.count(); row++) {
      states.addDouble(groups.get(row), 0, values.getDouble(row) * weights.getDouble(row));
      states.addDouble(groups.get(row), 1, weights.getDouble(row));
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      into.addDouble(targets.get(i), 0, from.getDouble(sources.get(i), 0));
      into.addDouble(targets.get(i), 1, from.getDouble(sources.get(i), 1));
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      double weights = states.getDouble(groups.get(i), 1);
      if (weights == 0) {
        results.setNull(i);
      } else {
        results.set(i, states.getDouble(groups.get(i), 0) / weights);
      }
    }
    return results.asReals();
  }
}
