package dev.sheaf.exec.eval;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Arithmetic;
import dev.sheaf.exec.expr.Expression.Case;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Coalesce;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.In;
import dev.sheaf.exec.expr.Expression.IsNull;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.value.TypeRange;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/// Evaluates one row in the plainest way. Operators use BigDecimal; functions, which have tests of
/// their own, are called on constants.
record Reference(List<Value> row, StatementTime time) {
  Value of(Expression expression) {
    return switch (expression) {
      case Column column -> row.get(column.index());
      case Literal literal -> literal.value();
      case IsNull test -> Value.of(of(test.operand()).isNull());
      case Not not -> negate(of(not.operand()));
      case And and -> negate(any(and.operands().stream().<Expression>map(Not::new).toList()));
      case Or or -> any(or.operands());
      case In in ->
          any(
              in.candidates().stream()
                  .<Expression>map(
                      each -> new Comparison(ComparisonOperator.EQUAL, in.value(), each))
                  .toList());
      case Comparison comparison -> compare(comparison);
      case Coalesce coalesce -> {
        for (Expression operand : coalesce.operands()) {
          Value value = of(operand);
          if (!value.isNull()) {
            yield value;
          }
        }
        yield Value.NULL;
      }
      case Case choice -> {
        for (When branch : choice.branches()) {
          if (of(branch.condition()).equals(Value.of(true))) {
            yield of(branch.result());
          }
        }
        yield of(choice.otherwise());
      }
      case Arithmetic arithmetic when !arithmetic.left().type().isFloatingPoint() ->
          calculate(arithmetic);
      case Cast cast
          when Coercions.isExact(cast.input().type()) && Coercions.isExact(cast.type()) -> {
        Value value = of(cast.input());
        yield value.isNull()
            ? value
            : fit(decimal(value, cast.input()), cast.type(), cast.orNull());
      }
      default ->
          new ConstantFolder(time)
              .evaluate(expression.mapChildren(child -> new Literal(of(child), child.type())));
    };
  }

  private static Value negate(Value truth) {
    return truth.isNull() ? truth : Value.of(truth.asLong() == 0);
  }

  private Value any(List<Expression> operands) {
    Value result = Value.of(false);
    for (Expression operand : operands) {
      Value next = of(operand);
      if (next.equals(Value.of(true))) {
        return next;
      }
      result = next.isNull() ? next : result;
    }
    return result;
  }

  private Value compare(Comparison comparison) {
    Value left = of(comparison.left());
    Value right = of(comparison.right());
    if (left.isNull() || right.isNull()) {
      return comparison.operator() == ComparisonOperator.NULL_SAFE_EQUAL
          ? Value.of(left.equals(right))
          : Value.NULL;
    }
    int order =
        Coercions.isExact(comparison.left().type())
            ? decimal(left, comparison.left()).compareTo(decimal(right, comparison.right()))
            : left.compareTo(right);
    return Value.of(
        switch (comparison.operator()) {
          case EQUAL, NULL_SAFE_EQUAL -> order == 0;
          case NOT_EQUAL -> order != 0;
          case LESS -> order < 0;
          case LESS_OR_EQUAL -> order <= 0;
          case GREATER -> order > 0;
          case GREATER_OR_EQUAL -> order >= 0;
        });
  }

  private Value calculate(Arithmetic arithmetic) {
    Value left = of(arithmetic.left());
    Value right = of(arithmetic.right());
    if (left.isNull() || right.isNull()) {
      return Value.NULL;
    }
    BigDecimal x = decimal(left, arithmetic.left());
    BigDecimal y = decimal(right, arithmetic.right());
    DataType type = arithmetic.type();
    return switch (arithmetic.operator()) {
      case ADD -> fit(x.add(y), type, false);
      case SUBTRACT -> fit(x.subtract(y), type, false);
      case MULTIPLY -> fit(x.multiply(y), type, false);
      case DIVIDE ->
          y.signum() == 0
              ? Value.NULL
              : fit(x.divide(y, type.scale(), RoundingMode.HALF_UP), type, false);
      case INTEGER_DIVIDE ->
          y.signum() == 0 ? Value.NULL : fit(x.divideToIntegralValue(y), type, false);
      case MODULO -> y.signum() == 0 ? Value.NULL : fit(x.remainder(y), type, false);
    };
  }

  private static BigDecimal decimal(Value value, Expression source) {
    return new BigDecimal(value.asBigInteger(), source.type().scale());
  }

  private static Value fit(BigDecimal exact, DataType type, boolean orNull) {
    BigDecimal rounded = exact.setScale(type.scale(), RoundingMode.HALF_UP);
    Value value = Value.of(rounded.unscaledValue());
    boolean fits =
        type.isDecimal()
            ? rounded.precision() <= type.precision()
            : value instanceof Value.Int(long number) && TypeRange.of(type).contains(number);
    if (!fits && !orNull) {
      throw new SheafException(ErrorCode.NUMERIC_OVERFLOW, exact + " overflows " + type);
    }
    return fits ? value : Value.NULL;
  }
}
