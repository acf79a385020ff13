package dev.sheaf.store.encoding;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;

/// Integers of up to 64 bits, or dictionary codes.
record IntegerValues(IntegerStream stream) implements PageValues {
  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    return stream.read(from, count, into, scratch);
  }

  @Override
  public FlatVector read(int from, Selection selection, VectorBuffer into, Scratch scratch) {
    return stream.read(from, selection, into, scratch);
  }
}
