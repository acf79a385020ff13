package dev.sheaf.planner.plan;

import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;

/// One input of a join.
public enum Side {
  LEFT,
  RIGHT;

  public Side other() {
    return this == LEFT ? RIGHT : LEFT;
  }

  public Plan of(Plan.Binary join) {
    return this == LEFT ? join.left() : join.right();
  }

  public int of(JoinKey key) {
    return this == LEFT ? key.left() : key.right();
  }

  public boolean isOutput(JoinKind kind) {
    return this == LEFT ? kind.outputsLeft() : kind.outputsRight();
  }

  /// Whether a row of this side that is in no pair has any effect.
  public boolean matters(JoinKind kind) {
    return this == LEFT
        ? kind.keepsUnmatchedLeft()
        : kind.keepsUnmatchedRight() || kind == JoinKind.IN_MARK;
  }

  /// Whether the join makes up rows of NULLs for this side.
  public boolean isPadded(JoinKind kind) {
    return isOutput(kind) && other().isOutput(kind) && other().matters(kind);
  }
}
