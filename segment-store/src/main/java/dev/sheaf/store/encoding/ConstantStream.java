package dev.sheaf.store.encoding;

import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;

/// One value throughout: the header says it all.
record ConstantStream(Extent extent) implements IntegerStream {
  static Plan plan(Extent extent) {
    return new Plan(Encoding.CONSTANT, extent, 0, _ -> {});
  }

  @Override
  public IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    long address = into.reserve(count, extent.width());
    scratch.kernels.move().fill(extent.min(), count, address, extent.width());
    return extent.vector(address, extent.width(), count);
  }

  @Override
  public long get(int index, Scratch scratch) {
    return extent.min();
  }

  @Override
  public int getCost() {
    return 1;
  }

  @Override
  public IntegerVector read(int from, Selection selection, VectorBuffer into, Scratch scratch) {
    return read(from, selection.count(), into, scratch);
  }
}
