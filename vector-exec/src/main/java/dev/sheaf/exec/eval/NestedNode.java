package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A compiled expression whose result is a batch of one column, which may have its values apart.
/// Like a [Node], it is computed at most once for its scope's present rows.
final class NestedNode {
  private final Scope scope;
  private final Supplier<Batch> computation;
  private @Nullable Batch result;
  private long generation = -1;

  NestedNode(Scope scope, Supplier<Batch> computation) {
    this.scope = scope;
    this.computation = computation;
  }

  Batch result() {
    if (result == null || generation != scope.generation()) {
      result = computation.get();
      generation = scope.generation();
    }
    return result;
  }
}
