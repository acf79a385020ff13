package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.Value;

/// A read-only view of a column's values. It does not own its memory, and carries no SQL type.
///
/// A NULL row still holds a harmless value (an integer within the bounds, a valid code, a readable
/// string), so loops need not look at the validity to be safe.
public sealed interface Vector permits FlatVector, ConstantVector, DictionaryVector {
  int length();

  boolean isNull(int row);

  /// False only if no row is NULL.
  boolean mayHaveNulls();

  /// A row's value, boxed: not for loops over a batch.
  Value get(int row);

  Vector slice(int from, int count);
}
