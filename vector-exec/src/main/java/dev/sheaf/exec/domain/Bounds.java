package dev.sheaf.exec.domain;

import dev.sheaf.exec.type.Value;

/// What a zone map knows about some rows of a column.
public sealed interface Bounds {
  Bounds ALL_NULL = new AllNull();

  record AllNull() implements Bounds {}

  /// Every value lies from `min` to `max`, and there is at least one.
  record Between(Value min, Value max, boolean hasNulls) implements Bounds {}
}
