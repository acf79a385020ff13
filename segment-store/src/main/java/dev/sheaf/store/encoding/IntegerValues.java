package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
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
    int count = selection.count();
    if (stream instanceof ConstantStream) {
      return stream.read(from, count, into, scratch);
    }
    if (count * stream.getCost() >= selection.rows()) {
      return stream.base() == 0
          ? PageValues.super.read(from, selection, into, scratch)
          : selectOffsets(from, selection, into, scratch);
    }
    int width = stream.extent().width();
    long address = into.reserve(count, width);
    int[] positions = selection.positions();
    for (int i = 0; i < count; i++) {
      Memory.putInteger(address, width, i, stream.get(from + positions[i], scratch));
    }
    return stream.extent().vector(address, width, count);
  }

  /// Rows are picked while they are still narrow, and only those are widened.
  private IntegerVector selectOffsets(
      int from, Selection selection, VectorBuffer into, Scratch scratch) {
    FlatVector offsets =
        stream.readOffsets(from, selection.rows(), scratch.buffer, scratch.deeper());
    IntegerVector picked = (IntegerVector) scratch.deeper().buffer.select(offsets, selection);
    return stream.extent().rebase(picked, stream.base(), into, scratch.kernels);
  }
}
