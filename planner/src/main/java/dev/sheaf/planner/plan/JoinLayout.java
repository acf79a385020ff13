package dev.sheaf.planner.plan;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/// Relates the three ways to number a join's columns: within an input, within a pair of rows, which
/// is what its condition reads, and within its output.
public final class JoinLayout {
  private final Plan.Join join;
  private final List<DataType> pairTypes;
  private final int leftWidth;

  /// A condition that equates an expression of the left's columns with one of the right's.
  public record Equality(Expression left, Expression right, boolean nullSafe) {
    /// Reads a conjunct as one, where `isLeft` tells the left's positions from the right's.
    public static Optional<Equality> of(Expression conjunct, IntPredicate isLeft) {
      if (conjunct instanceof Comparison(ComparisonOperator operator, var first, var second)
          && (operator == ComparisonOperator.EQUAL
              || operator == ComparisonOperator.NULL_SAFE_EQUAL)
          && conjunct.isDeterministic()) {
        boolean nullSafe = operator == ComparisonOperator.NULL_SAFE_EQUAL;
        if (readsOnly(first, isLeft) && readsOnly(second, isLeft.negate())) {
          return Optional.of(new Equality(first, second, nullSafe));
        }
        if (readsOnly(second, isLeft) && readsOnly(first, isLeft.negate())) {
          return Optional.of(new Equality(second, first, nullSafe));
        }
      }
      return Optional.empty();
    }

    private static boolean readsOnly(Expression expression, IntPredicate side) {
      if (expression instanceof Column column) {
        return side.test(column.index());
      }
      BitSet columns = expression.columns();
      return !columns.isEmpty() && columns.stream().allMatch(side);
    }

    public Expression on(Side side) {
      return side == Side.LEFT ? left : right;
    }
  }

  public JoinLayout(Plan.Join join) {
    this.join = join;
    this.pairTypes = new ArrayList<>(join.left().types());
    this.leftWidth = pairTypes.size();
    pairTypes.addAll(join.right().types());
  }

  /// The kind that gives the same rows once the inputs have changed places, if there is one.
  public static Optional<JoinKind> mirrored(JoinKind kind) {
    return Optional.ofNullable(
        switch (kind) {
          case INNER, FULL -> kind;
          case LEFT -> JoinKind.RIGHT;
          case RIGHT -> JoinKind.LEFT;
          case LEFT_SEMI -> JoinKind.RIGHT_SEMI;
          case RIGHT_SEMI -> JoinKind.LEFT_SEMI;
          case LEFT_ANTI -> JoinKind.RIGHT_ANTI;
          case RIGHT_ANTI -> JoinKind.LEFT_ANTI;
          case LEFT_MARK -> JoinKind.RIGHT_MARK;
          case RIGHT_MARK -> JoinKind.LEFT_MARK;
          case SINGLE, IN_MARK -> null;
        });
  }

  public List<DataType> pairTypes() {
    return pairTypes;
  }

  public int width(Side side) {
    return side == Side.LEFT ? leftWidth : pairTypes.size() - leftWidth;
  }

  /// Where a side's columns start in a pair.
  public int start(Side side) {
    return side == Side.LEFT ? 0 : leftWidth;
  }

  /// Where the output's columns start in a pair.
  public int outputStart() {
    return join.kind().outputsLeft() ? 0 : leftWidth;
  }

  /// The position of the mark in the output, or -1.
  public int mark() {
    JoinKind kind = join.kind();
    return kind.marks() ? width(kind.outputsLeft() ? Side.LEFT : Side.RIGHT) : -1;
  }

  public Side sideOf(int pairPosition) {
    return pairPosition < leftWidth ? Side.LEFT : Side.RIGHT;
  }

  /// A side's positions in a pair.
  public BitSet positions(Side side) {
    return Columns.positions(start(side), start(side) + width(side));
  }

  /// Whether these positions in a pair, of which there may be none, are all the side's.
  public boolean areWithin(BitSet positions, Side side) {
    return side == Side.LEFT
        ? positions.length() <= leftWidth
        : positions.previousSetBit(leftWidth - 1) < 0;
  }

  /// All that a pair must pass, the keys included.
  public List<Expression> conjuncts() {
    List<Expression> conjuncts = new ArrayList<>();
    for (JoinKey key : join.keys()) {
      conjuncts.add(
          new Comparison(
              key.nullSafe() ? ComparisonOperator.NULL_SAFE_EQUAL : ComparisonOperator.EQUAL,
              Columns.at(key.left(), pairTypes),
              Columns.at(leftWidth + key.right(), pairTypes)));
    }
    conjuncts.addAll(Expressions.conjuncts(join.condition()));
    return conjuncts;
  }

  /// With each operand numbered within its input.
  public Optional<Equality> asEquality(Expression conjunct) {
    return Equality.of(conjunct, position -> position < leftWidth)
        .map(it -> new Equality(it.left(), Columns.shift(it.right(), -leftWidth), it.nullSafe()));
  }

  /// The positions within a side of the columns that have one value for each row of the other.
  public BitSet equatedColumns(Side side) {
    BitSet equated = new BitSet();
    for (Expression conjunct : conjuncts()) {
      if (asEquality(conjunct).map(each -> each.on(side)).orElse(null) instanceof Column column) {
        equated.set(column.index());
      }
    }
    return equated;
  }
}
