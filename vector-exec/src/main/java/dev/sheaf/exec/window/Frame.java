package dev.sheaf.exec.window;

import dev.sheaf.exec.type.Value;

/// The rows around each row that a window function sees.
public record Frame(Unit unit, Bound start, Bound end) {
  public static final Frame DEFAULT =
      new Frame(Unit.RANGE, new Bound.Unbounded(), new Bound.CurrentRow());

  public enum Unit {
    ROWS,
    RANGE
  }

  public sealed interface Bound {
    record Unbounded() implements Bound {}

    record CurrentRow() implements Bound {}

    /// @param amount rows, or a distance in the physical form of the one ORDER BY column
    record Offset(Value amount, boolean preceding) implements Bound {}
  }
}
