package dev.sheaf.exec.eval;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Helpers for masks of a batch's rows.
final class Masks {
  private Masks() {}

  static long[] create() {
    return new long[Bits.words(Batch.MAX_ROWS)];
  }

  static long[] copy(long[] source, long[] target, int rows) {
    System.arraycopy(source, 0, target, 0, Bits.words(rows));
    return target;
  }

  /// Clears the bits of the vector's NULL rows.
  static void clearNulls(long[] mask, Vector vector) {
    int rows = vector.length();
    switch (vector) {
      case ConstantVector constant -> {
        if (constant.mayHaveNulls()) {
          Bits.fill(mask, rows, false);
        }
      }
      case DictionaryVector coded -> clearNulls(mask, coded.codes());
      case FlatVector flat -> {
        long[] validity = flat.validity();
        if (validity != null) {
          Bits.and(mask, validity, rows);
        }
      }
    }
  }

  /// A mask as a vector's validity.
  static long @Nullable [] nullIfFull(long[] mask, int rows) {
    return Bits.count(mask, rows) == rows ? null : mask;
  }
}
