package dev.sheaf.exec.join;

import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;

/// Which rows and columns a join gives. The left input probes a table of the right's rows.
public enum JoinKind {
  /// The pairs: the left's columns, then the right's. With no keys or condition, a cross join.
  INNER,
  /// The pairs, and each left row that is in none, with NULLs.
  LEFT,
  RIGHT,
  FULL,
  /// As LEFT, but it is an error for a left row to be in two pairs.
  SINGLE,
  /// The left rows that are in a pair.
  LEFT_SEMI,
  /// The left rows that are in no pair.
  LEFT_ANTI,
  RIGHT_SEMI,
  RIGHT_ANTI,
  /// Each left row, and a BOOLEAN that is never NULL: whether the row is in a pair.
  LEFT_MARK,
  RIGHT_MARK,
  /// Each left row, and the three-valued `key IN (the right's keys)`. It has exactly one key, which
  /// is not null-safe, and no condition.
  IN_MARK;

  public boolean outputsLeft() {
    return this != RIGHT_SEMI && this != RIGHT_ANTI && this != RIGHT_MARK;
  }

  public boolean outputsRight() {
    return this != LEFT_SEMI && this != LEFT_ANTI && this != LEFT_MARK && this != IN_MARK;
  }

  public boolean marks() {
    return this == LEFT_MARK || this == RIGHT_MARK || this == IN_MARK;
  }

  /// Whether a left row that is in no pair has any effect. If not, runtime filters may drop it.
  public boolean keepsUnmatchedLeft() {
    return switch (this) {
      case LEFT, FULL, SINGLE, LEFT_ANTI, LEFT_MARK, IN_MARK -> true;
      case INNER, RIGHT, LEFT_SEMI, RIGHT_SEMI, RIGHT_ANTI, RIGHT_MARK -> false;
    };
  }

  public boolean keepsUnmatchedRight() {
    return this == RIGHT || this == FULL || this == RIGHT_ANTI || this == RIGHT_MARK;
  }

  public List<DataType> outputTypes(List<DataType> left, List<DataType> right) {
    List<DataType> types = new ArrayList<>(outputsLeft() ? left : List.of());
    if (outputsRight()) {
      types.addAll(right);
    }
    if (marks()) {
      types.add(DataType.BOOLEAN);
    }
    return types;
  }
}
