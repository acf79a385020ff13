package dev.sheaf.exec.function;

/// What a function's result depends on besides its arguments.
public enum Volatility {
  IMMUTABLE,
  /// The statement's start or time zone.
  STABLE,
  /// Chance. Such a function never fails.
  VOLATILE
}
