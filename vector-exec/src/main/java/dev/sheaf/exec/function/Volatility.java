package dev.sheaf.exec.function;

/// What a function's result depends on besides its arguments.
public enum Volatility {
  IMMUTABLE,
  /// The statement's time zone.
  STABLE,
  /// The statement's start.
  CLOCK,
  /// Chance. Such a function never fails.
  VOLATILE
}
