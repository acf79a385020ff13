package dev.sheaf.exec.eval;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// Computes a function of vectors, of any length, into buffers of its own. [FunctionNode] decides
/// what to run it on: a batch, one row, or a dictionary.
interface Computation {
  /// No argument of a strict function is a constant NULL.
  ///
  /// @param bounds the bounds of an integer result, if the caller knows them
  FlatVector apply(Vector[] arguments, int rows, @Nullable Interval bounds);

  /// The rows in which no argument is NULL, in `buffer`'s bitmap, or null if that is all rows.
  static long @Nullable [] validity(Vector[] arguments, int rows, VectorBuffer buffer) {
    long[] validity = null;
    for (Vector argument : arguments) {
      if (argument.mayHaveNulls()) {
        if (validity == null) {
          validity = buffer.validity(rows);
          Bits.fill(validity, rows, true);
        }
        Masks.clearNulls(validity, argument);
      }
    }
    return validity;
  }
}
