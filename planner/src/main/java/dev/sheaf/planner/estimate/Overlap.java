package dev.sheaf.planner.estimate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.plan.JoinLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/// How the rows of a join's two inputs are thought to pair up, however many each has.
///
/// @param keys the chance that a left and a right row have equal keys
/// @param leftKeys how many keys the left's rows draw from
/// @param residual the chance that a pair with equal keys passes the rest of the condition
public record Overlap(double keys, double leftKeys, double rightKeys, double residual) {
  /// Estimates that claim a match for every row are seldom right, or the query would not ask.
  private static final double LEAST_UNMATCHED = 0.1;

  /// The side with fewer values of a key is taken to have none that the other lacks.
  public static Overlap of(List<ColumnEstimate> left, List<ColumnEstimate> right, double residual) {
    double values = 1;
    double mostOfOneKey = 1;
    double present = 1;
    for (int key = 0; key < left.size(); key++) {
      double ofKey = values(left.get(key), right.get(key));
      values = Estimate.bounded(values * ofKey);
      mostOfOneKey = Math.max(mostOfOneKey, ofKey);
      present *= (1 - left.get(key).nullFraction()) * (1 - right.get(key).nullFraction());
    }
    if (left.size() > 1 && Estimate.haveOneOrigin(left) && Estimate.haveOneOrigin(right)) {
      // A foreign key of several columns: every combination is one that the smaller table holds.
      double held = Math.min(left.getFirst().origin().rows(), right.getFirst().origin().rows());
      values = Math.max(mostOfOneKey, Math.min(values, held));
    }
    return new Overlap(
        present / values,
        Math.min(values, Estimate.combinations(left)),
        Math.min(values, Estimate.combinations(right)),
        residual);
  }

  /// Estimates how the inputs of a join meet.
  ///
  /// @param conjuncts over a pair of rows, whose columns are `columns`
  /// @param isLeft whether a position is one of the left's
  public static Overlap of(
      List<Expression> conjuncts, List<ColumnEstimate> columns, IntPredicate isLeft) {
    List<ColumnEstimate> left = new ArrayList<>();
    List<ColumnEstimate> right = new ArrayList<>();
    double residual = 1;
    for (Expression conjunct : conjuncts) {
      Optional<JoinLayout.Equality> key = JoinLayout.Equality.of(conjunct, isLeft);
      if (key.isPresent()) {
        left.add(Selectivity.valuesOf(key.get().left(), columns));
        right.add(Selectivity.valuesOf(key.get().right(), columns));
      } else {
        residual *= Selectivity.of(conjunct, columns);
      }
    }
    return of(left, right, residual);
  }

  public Overlap mirrored() {
    return new Overlap(keys, /* leftKeys= */ rightKeys, /* rightKeys= */ leftKeys, residual);
  }

  /// The share of the left's rows whose keys are among the right's.
  public double found(double rightRows) {
    return Math.min(1, Math.min(rightRows, rightKeys) * keys);
  }

  public double rows(JoinKind kind, double left, double right) {
    double pairs = left * right * keys * residual;
    double matched = matched(right);
    return Estimate.bounded(
        switch (kind) {
          case INNER -> pairs;
          case LEFT -> Math.max(left, pairs + left * (1 - matched));
          case FULL -> rows(JoinKind.LEFT, left, right) + right * (1 - mirrored().matched(left));
          case SINGLE, LEFT_MARK, IN_MARK -> left;
          case LEFT_SEMI -> left * matched;
          case LEFT_ANTI -> left * Math.max(LEAST_UNMATCHED, 1 - matched);
          case RIGHT, RIGHT_SEMI, RIGHT_ANTI, RIGHT_MARK ->
              mirrored()
                  .rows(
                      JoinLayout.mirrored(kind).orElseThrow(),
                      /* left= */ right,
                      /* right= */ left);
        });
  }

  /// The share of the left's rows that are in a pair.
  double matched(double rightRows) {
    double tries = Math.max(1, rightRows / rightKeys);
    return found(rightRows) * (1 - Math.pow(1 - residual, tries));
  }

  /// Without statistics, a key is taken to be unique in the smaller table and to refer to it.
  private static double values(ColumnEstimate left, ColumnEstimate right) {
    if (left.isGuess() && right.isGuess()) {
      return Math.min(left.distinct(), right.distinct());
    }
    if (left.isGuess() || right.isGuess()) {
      return left.isGuess() ? right.distinct() : left.distinct();
    }
    return Math.max(left.distinct(), right.distinct());
  }
}
