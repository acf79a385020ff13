package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A compiled expression. It is computed at most once for its scope's present rows.
abstract class Node {
  final Scope scope;
  private @Nullable Vector vector;
  private long generation = -1;

  Node(Scope scope) {
    this.scope = scope;
  }

  static Node of(Scope scope, Supplier<Vector> computation) {
    return new Node(scope) {
      @Override
      Vector compute() {
        return computation.get();
      }
    };
  }

  final Vector vector() {
    if (vector == null || !isCurrent()) {
      vector = compute();
      generation = scope.generation();
    }
    return vector;
  }

  final boolean isCurrent() {
    return generation == scope.generation();
  }

  abstract Vector compute();
}
