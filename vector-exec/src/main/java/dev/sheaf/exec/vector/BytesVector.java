package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.Value;
import org.jspecify.annotations.Nullable;

/// Strings or binary values, as [Views].
public record BytesVector(long address, int length, long @Nullable [] validity)
    implements FlatVector {

  /// The address of a row's view.
  public long view(int row) {
    return address + (long) Views.BYTES * row;
  }

  @Override
  public int width() {
    return Views.BYTES;
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.of(Views.toArray(view(row)));
  }

  @Override
  public BytesVector at(long address, int length, long @Nullable [] validity) {
    return new BytesVector(address, length, validity);
  }
}
