package dev.sheaf.exec.expr;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.In;
import dev.sheaf.exec.expr.Expression.IsNull;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// A condition that tests one expression against constants, as the exact sets of that expression's
/// values for which it is true and false. For any other value the condition is NULL.
public record ValueTest(Expression subject, Domain whenTrue, Domain whenFalse) {
  /// Understands comparisons, IN, IS NULL and prefix tests with literals, under NOT, AND and OR.
  /// Any other condition is its own subject.
  public static ValueTest of(Expression condition) {
    Optional<ValueTest> test =
        switch (condition) {
          case Comparison(ComparisonOperator operator, Expression left, Literal right) ->
              Optional.of(comparing(left, operator, right));
          case Comparison(ComparisonOperator operator, Literal left, Expression right) ->
              Optional.of(comparing(right, operator.mirrored(), left));
          case In(Expression value, List<Expression> candidates) -> among(value, candidates);
          case IsNull(Expression operand) ->
              Optional.of(new ValueTest(operand, Domain.ONLY_NULL, Domain.NOT_NULL));
          case Not(Expression operand) -> Optional.of(of(operand).negated());
          case And(List<Expression> operands) -> onOneSubject(operands).map(ValueTest::all);
          case Or(List<Expression> operands) -> onOneSubject(operands).map(ValueTest::any);
          case Call call ->
              Prefix.of(call)
                  .filter(Prefix::decides)
                  .map(prefix -> strict(prefix.subject(), prefix.domain()));
          default -> Optional.empty();
        };
    return test.orElseGet(
        () -> strict(condition, Domain.of(Range.above(Value.of(true), /* included= */ true))));
  }

  /// The conjunction of tests of one subject.
  public static ValueTest all(List<ValueTest> tests) {
    return any(tests.stream().map(ValueTest::negated).toList()).negated();
  }

  /// The disjunction of tests of one subject.
  public static ValueTest any(List<ValueTest> tests) {
    return new ValueTest(
        tests.getFirst().subject,
        union(tests.stream().map(ValueTest::whenTrue).toList()),
        union(tests.stream().map(test -> test.whenFalse.complement()).toList()).complement());
  }

  public ValueTest negated() {
    return new ValueTest(subject, /* whenTrue= */ whenFalse, /* whenFalse= */ whenTrue);
  }

  private static Domain union(List<Domain> domains) {
    return Domain.of(
        domains.stream().flatMap(domain -> domain.ranges().stream()).toList(),
        domains.stream().anyMatch(Domain::includesNull));
  }

  private static Optional<List<ValueTest>> onOneSubject(List<Expression> operands) {
    List<ValueTest> tests = new ArrayList<>();
    for (Expression operand : operands) {
      tests.add(of(operand));
      if (!tests.getLast().subject.equals(tests.getFirst().subject)) {
        return Optional.empty();
      }
    }
    return Optional.of(tests);
  }

  /// A test that is NULL just where its subject is.
  private static ValueTest strict(Expression subject, Domain whenTrue) {
    return new ValueTest(subject, whenTrue, whenTrue.complement().withNull(false));
  }

  private static ValueTest comparing(
      Expression subject, ComparisonOperator operator, Literal constant) {
    if (constant.value().isNull()) {
      return operator == ComparisonOperator.NULL_SAFE_EQUAL
          ? of(new IsNull(subject))
          : new ValueTest(subject, Domain.NONE, Domain.NONE);
    }
    Range equal = equalTo(constant, subject.type());
    Domain point = Domain.of(equal);
    return switch (operator) {
      case EQUAL -> strict(subject, point);
      case NOT_EQUAL -> strict(subject, point).negated();
      case NULL_SAFE_EQUAL -> new ValueTest(subject, point, point.complement());
      case LESS -> strict(subject, Domain.of(Range.below(equal.low(), false)));
      case LESS_OR_EQUAL -> strict(subject, Domain.of(Range.below(equal.high(), true)));
      case GREATER -> strict(subject, Domain.of(Range.above(equal.high(), false)));
      case GREATER_OR_EQUAL -> strict(subject, Domain.of(Range.above(equal.low(), true)));
    };
  }

  private static Optional<ValueTest> among(Expression subject, List<Expression> candidates) {
    List<Range> points = new ArrayList<>();
    for (Expression candidate : candidates) {
      if (!(candidate instanceof Literal constant)) {
        return Optional.empty();
      }
      if (!constant.value().isNull()) {
        points.add(equalTo(constant, subject.type()));
      }
    }
    Domain whenTrue = Domain.of(points, false);
    return Optional.of(
        points.size() < candidates.size()
            ? new ValueTest(subject, whenTrue, Domain.NONE)
            : strict(subject, whenTrue));
  }

  /// From the least value of the type that is not below the constant to the greatest that is not
  /// above it: a point, or empty if the constant has too many places.
  private static Range equalTo(Literal constant, DataType type) {
    if (!type.isDecimal() && !constant.type().isDecimal()) {
      return Range.point(constant.value());
    }
    // Past 38 digits all constants compare alike, and the ends must fit 128 bits.
    BigDecimal limit = BigDecimal.ONE.movePointRight(DataType.MAX_DECIMAL_DIGITS);
    BigDecimal unscaled =
        new BigDecimal(constant.value().asBigInteger(), constant.type().scale() - type.scale())
            .min(limit)
            .max(limit.negate());
    return Range.closed(
        Value.of(unscaled.setScale(0, RoundingMode.CEILING).toBigInteger()),
        Value.of(unscaled.setScale(0, RoundingMode.FLOOR).toBigInteger()));
  }
}
