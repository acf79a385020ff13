package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Two words: a bit for each condition that a row has met, and the number of conditions.
final class Retention implements Accumulator {
  private final Conditions conditions;
  private final NestedBuilder array;

  Retention(List<DataType> types, DataType result, Workspace workspace) {
    this.conditions = new Conditions(types, 0, workspace);
    this.array = new NestedBuilder(result, workspace);
  }

  @Override
  public int words() {
    return 2;
  }

  @Override
  public boolean skipsNull(int argument) {
    return false;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    long masks = conditions.read(values);
    for (int row = 0; row < groups.count(); row++) {
      add(states, groups.get(row), Memory.getLong(masks + 8L * row), conditions.count(values, row));
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      int source = sources.get(i);
      add(into, targets.get(i), from.getLong(source, 0), from.getLong(source, 1));
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count(), true);
    for (int i = 0; i < groups.count(); i++) {
      long met = states.getLong(groups.get(i), 0);
      long count = states.getLong(groups.get(i), 1);
      array.clear();
      for (int condition = 0; condition < count; condition++) {
        array.addLong(met & (met >>> condition) & 1);
      }
      if (count == 0) {
        results.setNull(i);
      } else {
        results.copyBytes(i, array);
      }
    }
    return results.asBytes();
  }

  private static void add(States states, int group, long met, long count) {
    states.putLong(group, 0, states.getLong(group, 0) | met);
    states.putLong(group, 1, Math.max(states.getLong(group, 1), count));
  }
}
