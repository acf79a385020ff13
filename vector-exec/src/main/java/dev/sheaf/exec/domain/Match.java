package dev.sheaf.exec.domain;

/// How many of some rows pass a test, as far as their statistics tell.
public enum Match {
  /// The rows can be skipped.
  NONE,
  /// Always a safe answer.
  MAYBE,
  /// The test can be skipped.
  ALL;

  public Match and(Match other) {
    return compareTo(other) <= 0 ? this : other;
  }
}
