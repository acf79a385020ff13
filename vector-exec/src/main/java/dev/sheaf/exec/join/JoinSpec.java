package dev.sheaf.exec.join;

import com.google.common.collect.Lists;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a join is to do.
///
/// @param condition what a pair must pass besides, over the left's columns followed by the right's
/// @param nearest makes it an ASOF join, which is INNER or LEFT and has no condition
public record JoinSpec(
    JoinKind kind,
    List<DataType> leftTypes,
    List<DataType> rightTypes,
    List<JoinKey> keys,
    Expression condition,
    @Nullable Nearest nearest) {
  public JoinSpec {
    leftTypes = List.copyOf(leftTypes);
    rightTypes = List.copyOf(rightTypes);
  }

  boolean hasCondition() {
    return !condition.equals(Expression.Literal.TRUE);
  }

  boolean outputsPairs() {
    return kind.outputsLeft() && kind.outputsRight();
  }

  /// Whether the right rows' matches show in the result, other than as pairs.
  boolean tracksRight() {
    return kind.keepsUnmatchedRight() || kind == JoinKind.RIGHT_SEMI;
  }

  /// Whether the rows of a key are ever visited one by one.
  boolean needsPairs() {
    return outputsPairs() || hasCondition();
  }

  /// If not, all that counts of the right input is which keys it has.
  boolean needsRows() {
    return needsPairs() || tracksRight();
  }

  List<Vector> leftKeys(Batch left) {
    return Lists.transform(keys, key -> left.column(key.left()));
  }

  List<Vector> rightKeys(Batch right) {
    return Lists.transform(keys, key -> right.column(key.right()));
  }
}
