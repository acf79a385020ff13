package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import org.jspecify.annotations.Nullable;

/// Doubles, for both FLOAT and DOUBLE.
public record RealVector(long address, int length, long @Nullable [] validity)
    implements FlatVector {

  public double getDouble(int row) {
    return Memory.getDouble(address + 8L * row);
  }

  @Override
  public int width() {
    return Double.BYTES;
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.of(getDouble(row));
  }

  @Override
  public RealVector at(long address, int length, long @Nullable [] validity) {
    return new RealVector(address, length, validity);
  }
}
