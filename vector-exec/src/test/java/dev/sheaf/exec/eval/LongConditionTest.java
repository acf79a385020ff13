package dev.sheaf.exec.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/// Conditions with very many parts, which quadratic work or recursion over them would not survive.
class LongConditionTest {
  private static final int ROWS = 1000;
  private static final Column FIRST = new Column(0, DataType.BIGINT);
  private static final Column SECOND = new Column(1, DataType.BIGINT);

  @Test
  void anInListOfAHundredThousandValuesAndAColumn() {
    List<Expression> candidates = new ArrayList<>(List.of(SECOND));
    IntStream.range(0, 100_000).forEach(i -> candidates.add(Expressions.literal(3L * i + 1)));
    check(Expressions.in(FIRST, candidates), row -> row % 3 == 1 || row == 0);
  }

  @Test
  void fiveThousandOrsOnTwoColumns() {
    check(
        Expressions.or(parts(i -> equal(i % 2 == 0 ? FIRST : SECOND, 5L * i))),
        row -> row % 10 == 0 || 7 * row % 10 == 5);
  }

  @Test
  void fiveThousandOrsOfPairs() {
    check(
        Expressions.or(
            parts(i -> Expressions.and(List.of(equal(FIRST, 2L * i), equal(SECOND, 14L * i))))),
        row -> row % 2 == 0);
  }

  private static List<Expression> parts(IntFunction<Expression> part) {
    return IntStream.range(0, 5000).mapToObj(part).toList();
  }

  private static Expression equal(Column column, long value) {
    return Expressions.compare(ComparisonOperator.EQUAL, column, Expressions.literal(value));
  }

  /// The columns are a row's number, and seven times that.
  private static void check(Expression condition, IntPredicate expected) {
    try (Samples samples = new Samples(1)) {
      Batch batch =
          Batch.of(
              ROWS,
              List.of(
                  samples.integerVector(LongStream.range(0, ROWS).toArray(), null),
                  samples.integerVector(
                      LongStream.range(0, ROWS).map(row -> 7 * row).toArray(), null)));
      Expression folded = new ConstantFolder(StatementTime.EPOCH).fold(condition);
      Evaluator evaluator = new Evaluator(List.of(folded), StatementTime.EPOCH, samples.workspace);
      assertThat(Samples.valuesOf(evaluator.evaluate(batch).column(0)))
          .isEqualTo(
              IntStream.range(0, ROWS).mapToObj(row -> Value.of(expected.test(row))).toList());
    }
  }
}
