package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;

/// `min_by` and `max_by`.
///
///     word 0  0 until there is a row, then 1 if its value is NULL, or else 2
///     word 1  the key, in its codec's form: a long, or a blob
///     word 2  the value, likewise
final class ExtremeBy implements Accumulator {
  private static final long NULL_VALUE = 1;
  private static final long VALUE = 2;

  private final int better;
  private final Codec values;
  private final Codec keys;

  ExtremeBy(DataType value, DataType key, boolean greatest, Workspace workspace) {
    this.better = greatest ? 1 : -1;
    this.values = new Codec(value, workspace);
    this.keys = new Codec(key, workspace);
  }

  @Override
  public int words() {
    return 3;
  }

  @Override
  public boolean isBlob(int word) {
    return word != 0 && (word == 1 ? keys : values).usesBytes();
  }

  @Override
  public boolean skipsNull(int argument) {
    return argument == 1;
  }

  @Override
  public void add(States states, Groups groups, Batch batch) {
    FlatVector value = values.encode(batch.column(0));
    FlatVector key = keys.encode(batch.column(1));
    for (int row = 0; row < groups.count(); row++) {
      int group = groups.get(row);
      if (states.getLong(group, 0) == 0 || compare(key, row, states.at(group, 1)) == better) {
        states.putLong(group, 0, value.isNull(row) ? NULL_VALUE : VALUE);
        store(key, row, states, group, 1);
        store(value, row, states, group, 2);
      }
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      int source = sources.get(i);
      int target = targets.get(i);
      if (from.getLong(source, 0) == 0
          || (into.getLong(target, 0) != 0
              && compare(from.at(source, 1), into.at(target, 1)) != better)) {
        continue;
      }
      for (int word = 0; word < words(); word++) {
        long at = from.at(source, word);
        if (isBlob(word)) {
          into.blobs().set(into.at(target, word), Blobs.data(at), Blobs.length(at));
        } else {
          into.putLong(target, word, Memory.getLong(at));
        }
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count(), values.usesBytes());
    for (int i = 0; i < groups.count(); i++) {

      long word = states.at(groups.get(i), 2);
      if (states.getLong(groups.get(i), 0) != VALUE) {
        results.setNull(i);
      } else if (values.usesBytes()) {
        results.setBytes(i, Blobs.data(word), Blobs.length(word));
      } else {
        results.set(i, Memory.getLong(word));
      }
    }
    return results.decodedBy(values);
  }

  private static int compare(FlatVector key, int row, long word) {
    if (key instanceof BytesVector strings) {
      long view = strings.view(row);
      return Codec.compare(Views.data(view), Views.length(view), word);
    }
    return Long.compare(Memory.getLong(key.address() + 8L * row), Memory.getLong(word));
  }

  private int compare(long key, long word) {
    return keys.usesBytes()
        ? Codec.compare(Blobs.data(key), Blobs.length(key), word)
        : Long.compare(Memory.getLong(key), Memory.getLong(word));
  }

  private static void store(FlatVector vector, int row, States states, int group, int word) {
    if (vector instanceof BytesVector strings) {
      long view = strings.view(row);
      states.blobs().set(states.at(group, word), Views.data(view), Views.length(view));
    } else {
      states.putLong(group, word, Memory.getLong(vector.address() + 8L * row));
    }
  }
}
