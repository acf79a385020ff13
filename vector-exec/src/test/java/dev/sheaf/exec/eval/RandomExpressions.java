package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.TypeRange;
import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/// Seeded expressions over [#COLUMNS], and values that favour the edges of their types.
final class RandomExpressions {
  static final List<DataType> COLUMNS =
      List.of(
          DataType.TINYINT,
          DataType.INT,
          DataType.BIGINT,
          DataType.decimal(9, 2),
          DataType.decimal(18, 6),
          DataType.decimal(38, 0),
          DataType.decimal(38, 20),
          DataType.DOUBLE,
          DataType.VARCHAR,
          DataType.DATE,
          DataType.DATETIME,
          DataType.BOOLEAN);

  private static final List<DataType> NUMBERS = COLUMNS.subList(0, 8);
  private static final List<String> TEXTS =
      List.of(
          "",
          "7",
          "-12",
          "1.5",
          "abc",
          "Ab_c%",
          "ёж и уж",
          "2031-02-03",
          "a string too long for a view",
          "a string too long for a vieW");
  private static final List<Double> REALS =
      List.of(0.0, -0.0, 1.0, -2.5, 0.1, 1e18, -1e300, Double.NaN, Double.POSITIVE_INFINITY);

  private final SplittableRandom random;

  RandomExpressions(SplittableRandom random) {
    this.random = random;
  }

  /// A value of at most about `bits` bits.
  Value value(DataType type, int bits) {
    return switch (type.kind()) {
      case DOUBLE -> Value.of(pick(REALS));
      case VARCHAR -> Value.of(pick(TEXTS));
      default -> {
        BigInteger max =
            type.isWide()
                ? BigInteger.TEN.pow(38).subtract(BigInteger.ONE)
                : BigInteger.valueOf(TypeRange.of(type).max());
        BigInteger min =
            type.isWide() ? max.negate() : BigInteger.valueOf(TypeRange.of(type).min());
        byte[] bytes = new byte[16];
        random.nextBytes(bytes);
        yield Value.of(
            new BigInteger(bytes).shiftRight(127 - random.nextInt(bits + 1)).max(min).min(max));
      }
    };
  }

  Expression any(int depth) {
    return switch (random.nextInt(5)) {
      case 0, 1 -> number(depth);
      case 2 -> text(depth);
      case 3 -> time(depth);
      default -> condition(depth);
    };
  }

  private Expression number(int depth) {
    int less = depth - 1;
    return switch (depth == 0 ? 0 : random.nextInt(12)) {
      case 0, 1 -> leaf(pick(NUMBERS));
      case 2, 3, 4, 5, 6 ->
          Expressions.arithmetic(
              pick(List.of(ArithmeticOperator.values())), number(less), number(less));
      case 7 -> cast(random.nextInt(4) == 0 ? text(less) : number(less), pick(NUMBERS));
      case 8 -> choice(less, this::number);
      case 9 ->
          Calls.call(
              pick(List.of("round", "truncate")),
              number(less),
              Expressions.literal(random.nextInt(-2, 4)));
      case 10 -> Calls.call(pick(List.of("year", "month", "hour", "dayofweek")), time(less));
      default ->
          random.nextBoolean()
              ? Calls.call("length", text(less))
              : Calls.call("greatest", number(less), number(less));
    };
  }

  private Expression text(int depth) {
    int less = depth - 1;
    return switch (depth == 0 ? 0 : random.nextInt(7)) {
      case 0 -> leaf(DataType.VARCHAR);
      case 1 -> Calls.call("substr", text(less), leaf(DataType.TINYINT));
      case 2 -> Calls.call(pick(List.of("concat", "concat_ws")), text(less), text(less));
      case 3 -> Calls.call("lpad", text(less), leaf(DataType.TINYINT), text(less));
      case 4 -> cast(any(less), pick(List.of(DataType.VARCHAR, DataType.varchar(5))));
      default -> choice(less, this::text);
    };
  }

  private Expression time(int depth) {
    int less = depth - 1;
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0 -> leaf(pick(List.of(DataType.DATE, DataType.DATETIME)));
      case 1 ->
          Calls.call(
              "date_trunc",
              Expressions.literal(pick(List.of(DateUnit.values())).name()),
              time(less));
      case 2 ->
          Calls.addInterval(time(less), leaf(DataType.TINYINT), pick(List.of("day", "month")));
      case 3 ->
          cast(time(less), pick(List.of(DataType.DATE, DataType.DATETIME, DataType.TIMESTAMPTZ)));
      default -> choice(less, this::time);
    };
  }

  Expression condition(int depth) {
    int less = depth - 1;
    IntFunction<Expression> kind =
        pick(List.<IntFunction<Expression>>of(this::number, this::number, this::text, this::time));
    return switch (depth == 0 ? 0 : random.nextInt(11)) {
      case 0 -> leaf(DataType.BOOLEAN);
      case 1, 2, 3 ->
          Expressions.compare(
              pick(List.of(ComparisonOperator.values())), kind.apply(less), kind.apply(less / 2));
      case 4 -> Expressions.and(List.of(condition(less), condition(less), condition(less)));
      case 5 -> Expressions.or(List.of(condition(less), condition(less)));
      case 6 -> Expressions.not(condition(less));
      case 7 -> Expressions.isNull(any(less));
      case 8 -> Expressions.in(kind.apply(less), List.of(kind.apply(0), kind.apply(0)));
      case 9 -> Expressions.between(kind.apply(less), kind.apply(0), kind.apply(0));
      default ->
          Calls.like(
              text(less),
              Expressions.literal(pick(List.of("a%", "%b%", "a%W", "_", "7"))),
              null,
              false);
    };
  }

  private Expression choice(int depth, IntFunction<Expression> kind) {
    if (random.nextBoolean()) {
      return Expressions.coalesce(List.of(kind.apply(depth), kind.apply(depth)));
    }
    return Expressions.caseWhen(
        List.of(
            new When(condition(depth), kind.apply(depth)),
            new When(condition(depth), kind.apply(depth))),
        kind.apply(depth));
  }

  private Expression cast(Expression input, DataType type) {
    return random.nextBoolean() ? Expressions.cast(input, type) : Expressions.tryCast(input, type);
  }

  private Expression leaf(DataType type) {
    if (random.nextInt(3) > 0) {
      return new Column(COLUMNS.indexOf(type), type);
    }
    return new Literal(
        random.nextInt(12) == 0 ? Value.NULL : value(type, pick(List.of(3, 12, 127))), type);
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
