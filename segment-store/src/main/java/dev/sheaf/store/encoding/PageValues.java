package dev.sheaf.store.encoding;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;

/// A page's values, without their validity. A page of codes gives the codes.
sealed interface PageValues permits IntegerValues, WideValues, RealValues, StringValues {
  FlatVector read(int from, int count, VectorBuffer into, Scratch scratch);

  /// The selected rows, counted from `from`, which are not all of them.
  default FlatVector read(int from, Selection selection, VectorBuffer into, Scratch scratch) {
    return into.select(read(from, selection.rows(), scratch.buffer, scratch.deeper()), selection);
  }
}
