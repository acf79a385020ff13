package dev.sheaf.planner.syntax;

import dev.sheaf.exec.window.Frame.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What follows OVER.
///
/// @param base the named window that it adds to
public record Window(
    @Nullable Name base, List<Term> partition, List<Query.SortItem> order, @Nullable Frame frame) {

  public record Frame(Unit unit, Bound start, Bound end, Location location) {}

  /// With no `offset`, a side other than the current row is unbounded.
  public record Bound(Side side, @Nullable Term offset) {}

  public enum Side {
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING
  }
}
