package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.Value;

/// The one row of `value`, repeated.
public record ConstantVector(FlatVector value, int length) implements Vector {
  @Override
  public boolean isNull(int row) {
    return value.isNull(0);
  }

  @Override
  public boolean mayHaveNulls() {
    return value.isNull(0);
  }

  @Override
  public Value get(int row) {
    return value.get(0);
  }

  @Override
  public ConstantVector slice(int from, int count) {
    return new ConstantVector(value, count);
  }
}
