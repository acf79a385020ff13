package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import org.jspecify.annotations.Nullable;

/// Signed integers of 16 bytes, low half first. Only a type that `isWide` has such vectors, and it
/// may have [IntegerVector]s too.
public record WideVector(long address, int length, long @Nullable [] validity)
    implements FlatVector {
  public static final int WIDTH = 16;

  public long low(int row) {
    return Memory.getLong(address + (long) WIDTH * row);
  }

  public long high(int row) {
    return Memory.getLong(address + (long) WIDTH * row + 8);
  }

  @Override
  public int width() {
    return WIDTH;
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.ofHalves(high(row), low(row));
  }

  @Override
  public WideVector at(long address, int length, long @Nullable [] validity) {
    return new WideVector(address, length, validity);
  }
}
