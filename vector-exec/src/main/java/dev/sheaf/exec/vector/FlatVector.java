package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Bits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Values side by side, off-heap.
public sealed interface FlatVector extends Vector
    permits IntegerVector, WideVector, RealVector, BytesVector {
  long address();

  /// The bytes that each row takes.
  int width();

  /// A set bit for each row that is not NULL, or null if none is NULL. Never changed by a reader.
  long @Nullable [] validity();

  /// A vector of the same kind, width and bounds over other memory.
  FlatVector at(long address, int length, long @Nullable [] validity);

  @Override
  default boolean isNull(int row) {
    long[] validity = validity();
    return validity != null && !Bits.get(validity, row);
  }

  @Override
  default boolean mayHaveNulls() {
    return validity() != null;
  }

  @Override
  default FlatVector slice(int from, int count) {
    Objects.checkFromIndexSize(from, count, length());
    long[] validity = validity();
    if (validity != null && from != 0) {
      long[] shifted = new long[Bits.words(count)];
      Bits.slice(validity, from, count, shifted);
      validity = shifted;
    }
    return at(address() + (long) from * width(), count, validity);
  }
}
