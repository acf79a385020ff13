package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Presents a batch's keys as integers, where they can be, for one thread. A constant key comes as
/// a single row.
final class IntegerKeys {
  private final Kernels kernels;
  private final Map<Integer, StringKey> stringKeys = new HashMap<>();
  private final LazyColumns flattened;

  IntegerKeys(Grouping grouping) {
    this.kernels = grouping.workspace.kernels();
    this.flattened = new LazyColumns(grouping.workspace);
    for (int key = 0; key < grouping.keyTypes.size(); key++) {
      StringNumbers numbers = grouping.stringNumbers(key);
      if (numbers != null) {
        stringKeys.put(key, new StringKey(numbers, grouping.workspace));
      }
    }
  }

  /// Null if some key is no integer of 64 bits, and cannot be numbered.
  @Nullable List<IntegerVector> of(List<Vector> keys) {
    List<IntegerVector> integers = new ArrayList<>(keys.size());
    for (Vector key : keys) {
      IntegerVector next = of(integers.size(), key instanceof ConstantVector c ? c.value() : key);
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
    StringKey strings = stringKeys.get(key);
    if (strings != null) {
      return vector instanceof DictionaryVector coded
          ? strings.numbers(coded)
          : strings.numbers((BytesVector) vector);
    }
    return flattened.buffer(key).flatten(vector) instanceof IntegerVector flat ? flat : null;
  }
}
