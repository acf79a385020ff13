package dev.sheaf.planner.view;

import java.util.function.Supplier;

/// Why a view cannot answer a query. It tells nothing of the view that its name does not.
final class Mismatch extends Exception {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("serial") // It never leaves the planner.
  private final Supplier<String> reason;

  /// Only EXPLAIN asks for the text.
  Mismatch(Supplier<String> reason) {
    super(null, null, false, false);
    this.reason = reason;
  }

  String reason() {
    return reason.get();
  }
}
