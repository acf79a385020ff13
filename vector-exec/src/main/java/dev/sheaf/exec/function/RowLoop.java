package dev.sheaf.exec.function;

/// Calls one function for each row. Every function has a class of its own that implements this, so
/// that the JIT inlines the function into a loop that no other function shares.
interface RowLoop {
  /// Computes the rows from `from` up to `to`, except those that the invocation skips.
  void run(Invocation call, int from, int to);
}
