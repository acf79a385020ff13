package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;

/// `bit_and`, `bit_or` and `bit_xor`. Word 0 tells that there is a value, and the one or two after
/// it hold the bits. AND is kept as the OR of the complements, so that it too starts from zero.
final class Bitwise implements Accumulator {
  private final boolean exclusive;
  private final long complement;
  private final boolean wide;
  private final Kernels kernels;
  private final VectorBuffer flat;
  private final VectorBuffer resized;

  Bitwise(AggregateFunction function, DataType type, Workspace workspace) {
    this.exclusive = function == AggregateFunction.BIT_XOR;
    this.complement = function == AggregateFunction.BIT_AND ? -1 : 0;
    this.wide = type.isWide();
    this.kernels = workspace.kernels();
    this.flat = workspace.newVectorBuffer();
    this.resized = workspace.newVectorBuffer();
  }

  @Override
  public int words() {
    return wide ? 3 : 2;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    FlatVector vector = flat.flatten(values.column(0));
    long address =
        (wide ? resized.widen(vector) : resized.resize((IntegerVector) vector, Long.BYTES))
            .address();
    long stride = wide ? WideVector.WIDTH : Long.BYTES;
    for (int word = 1; word < words(); word++, address += Long.BYTES) {
      for (int row = 0; row < groups.count(); row++) {
        int group = groups.get(row);
        states.putLong(group, 0, 1);
        apply(states.at(group, word), Memory.getLong(address + stride * row) ^ complement);
      }
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      int target = targets.get(i);
      into.putLong(target, 0, into.getLong(target, 0) | from.getLong(sources.get(i), 0));
      for (int word = 1; word < words(); word++) {
        apply(into.at(target, word), from.getLong(sources.get(i), word));
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      int group = groups.get(i);
      long low = states.getLong(group, 1) ^ complement;
      if (states.getLong(group, 0) == 0) {
        results.setNull(i);
      } else {
        results.set(i, wide ? states.getLong(group, 2) ^ complement : low >> 63, low);
      }
    }
    return results.asIntegers(kernels);
  }

  private void apply(long word, long bits) {
    long before = Memory.getLong(word);
    Memory.putLong(word, exclusive ? before ^ bits : before | bits);
  }
}
