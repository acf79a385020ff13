package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.numbering.NumberedKey;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Presents a batch's keys as integers, where they can be, for one thread. A constant key comes as
/// a single row.
final class IntegerKeys {
  private final Kernels kernels;
  private final @Nullable NumberedKey[] numbered;
  private final VectorBuffer[] flattened;

  /// @param first the first keys that this thread sees
  IntegerKeys(Grouping grouping, List<Vector> first) {
    this.kernels = grouping.workspace.kernels();
    this.flattened = new VectorBuffer[first.size()];
    Arrays.setAll(flattened, _ -> grouping.workspace.newVectorBuffer());
    this.numbered = new NumberedKey[first.size()];
    grouping
        .chooseNumberedKeys(first)
        .forEach((key, numbers) -> numbered[key] = new NumberedKey(numbers, grouping.workspace));
  }

  /// Null if some key is no integer of 64 bits, and cannot be numbered.
  @Nullable List<IntegerVector> of(List<Vector> keys) {
    List<IntegerVector> integers = new ArrayList<>(keys.size());
    for (Vector key : keys) {
      IntegerVector next = of(integers.size(), key);
      if (next == null) {
        return null;
      }
      integers.add(next);
    }
    return integers;
  }

  /// Whether the packing holds the keys. Bounds that stand in the way are made tight first.
  boolean fit(List<IntegerVector> keys, @Nullable Packing packing) {
    boolean fit = packing != null;
    for (int key = 0; key < keys.size(); key++) {
      if (packing == null || !packing.dimension(key).covers(keys.get(key))) {
        keys.set(key, keys.get(key).tightened(kernels));
        fit = fit && packing != null && packing.dimension(key).covers(keys.get(key));
      }
    }
    return fit;
  }

  private @Nullable IntegerVector of(int key, Vector vector) {
    NumberedKey numbering = numbered[key];
    if (numbering != null) {
      return numbering.numbers(vector);
    }
    Vector values = vector instanceof ConstantVector constant ? constant.value() : vector;
    return flattened[key].flatten(values) instanceof IntegerVector flat ? flat : null;
  }
}
