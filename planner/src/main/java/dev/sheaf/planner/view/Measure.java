package dev.sheaf.planner.view;

import static dev.sheaf.exec.aggregate.AggregateFunction.BITMAP_AGG;
import static dev.sheaf.exec.aggregate.AggregateFunction.BITMAP_UNION;
import static dev.sheaf.exec.aggregate.AggregateFunction.COUNT;
import static dev.sheaf.exec.aggregate.AggregateFunction.HLL_AGG;
import static dev.sheaf.exec.aggregate.AggregateFunction.HLL_UNION;
import static dev.sheaf.exec.aggregate.AggregateFunction.SUM;

import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// An aggregate whose results for the parts of a group give that of the whole.
///
/// @param arguments one, or none for a count of rows
/// @param conditions what a row must pass to count
record Measure(
    AggregateFunction function, List<Expression> arguments, List<Expression> conditions) {
  static final Measure ROWS = new Measure(COUNT, List.of(), List.of());

  /// A call as some measures.
  ///
  /// @param result gives the call's value from theirs
  record Split(List<Measure> measures, Function<List<Expression>, Expression> result) {}

  /// @param inputs the columns that the call names by position
  static Optional<Split> split(AggregateCall call, List<Expression> inputs) {
    if (call.arguments().size() > 1) {
      return Optional.empty();
    }
    Measure whole = written(call, inputs);
    if (call.distinct()) {
      return call.function() == COUNT ? whole.distinctCount() : Optional.empty();
    }
    return switch (call.function()) {
      case COUNT ->
          count(whole.argumentIsKnown() ? new Measure(COUNT, List.of(), whole.conditions) : whole);
      case COUNT_IF ->
          count(new Measure(COUNT, List.of(), whole.conditions).where(whole.argument()));
      case SUM -> one(whole.sum(), total -> Expressions.cast(total, call.type()));
      case AVG -> whole.average(call.type());
      case MIN, MAX, ANY_VALUE, BIT_AND, BIT_OR, BIT_XOR, HLL_AGG, HLL_UNION ->
          one(whole, value -> value);
      case BITMAP_AGG -> one(whole.of(BITMAP_AGG, plain(whole.argument())), value -> value);
      case BITMAP_UNION -> one(whole.bitmap(), value -> value);
      case BITMAP_UNION_COUNT -> one(whole.bitmap(), Measure::cardinality);
      case HLL_UNION_AGG -> one(whole.of(HLL_UNION, whole.argument()), Measure::estimate);
      case APPROX_COUNT_DISTINCT -> one(whole.of(HLL_AGG, whole.argument()), Measure::estimate);
      default -> Optional.empty();
    };
  }

  /// Groups a block's rows by some keys, and gives those and then the measures.
  static Plan aggregate(Block rows, List<Expression> keys, List<Measure> measures) {
    List<Expression> inputs = new ArrayList<>(keys);
    List<AggregateCall> calls = new ArrayList<>();
    for (Measure measure : measures) {
      List<Integer> positions =
          measure.guardedArguments().stream().map(each -> Columns.place(each, inputs)).toList();
      calls.add(new AggregateCall(measure.function, positions, false, measure.type()));
    }
    return new Plan.Aggregate(
        rows.with(inputs).toPlan(), IntStream.range(0, keys.size()).boxed().toList(), calls);
  }

  static Expression onlyWhere(List<Expression> conditions, Expression value) {
    return conditions.isEmpty()
        ? value
        : Expressions.caseWhen(
            List.of(new Expression.When(Expressions.and(conditions), value)), Literal.NULL);
  }

  DataType type() {
    return function.resultType(Lists.transform(arguments, Expression::type));
  }

  /// The call that makes one of the results in a column.
  AggregateCall combiner(int position) {
    return new AggregateCall(function.combiner().orElseThrow(), List.of(position), false, type());
  }

  /// Whether rows can be taken out of it exactly.
  boolean subtracts() {
    return function == COUNT || (function == SUM && !type().isFloatingPoint());
  }

  /// How many values a sum is of.
  Measure valueCount() {
    return of(COUNT, plain(argument()));
  }

  Measure map(UnaryOperator<Expression> mapper) {
    return new Measure(
        function,
        arguments.stream().map(mapper).toList(),
        conditions.stream().map(mapper).toList());
  }

  /// For a bitmap of integers: one of those from 0 up, and one that stands for those below.
  List<Measure> halves() {
    Literal zero = Expressions.literal(0);
    Expression value = plain(argument());
    return List.of(
        of(BITMAP_AGG, value)
            .where(Expressions.compare(ComparisonOperator.GREATER_OR_EQUAL, value, zero)),
        of(
                BITMAP_AGG,
                Expressions.arithmetic(ArithmeticOperator.SUBTRACT, Expressions.literal(-1), value))
            .where(Expressions.compare(ComparisonOperator.LESS, value, zero)));
  }

  List<Expression> guardedArguments() {
    return conditions.isEmpty()
        ? arguments
        : List.of(onlyWhere(conditions, arguments.isEmpty() ? Literal.TRUE : argument()));
  }

  /// `f(x) FILTER (WHERE c)` and `f(CASE WHEN c THEN x END)` are one.
  private static Measure written(AggregateCall call, List<Expression> inputs) {
    Set<Expression> conditions = new LinkedHashSet<>();
    if (call.filter() != AggregateCall.NO_FILTER) {
      conditions.addAll(Expressions.conjuncts(inputs.get(call.filter())));
    }
    List<Expression> arguments = new ArrayList<>();
    for (int position : call.arguments()) {
      Expression value = inputs.get(position);
      while (value instanceof Expression.Case(List<Expression.When> branches, Literal otherwise, _)
          && branches.size() == 1
          && otherwise.value().isNull()) {
        conditions.addAll(Expressions.conjuncts(branches.getFirst().condition()));
        value = branches.getFirst().result();
      }
      arguments.add(value);
    }
    return new Measure(call.function(), List.copyOf(arguments), List.copyOf(conditions));
  }

  private Expression argument() {
    return arguments.getFirst();
  }

  private boolean argumentIsKnown() {
    return arguments.isEmpty()
        || (argument() instanceof Literal literal && !literal.value().isNull());
  }

  private Measure of(AggregateFunction other, Expression value) {
    return new Measure(other, List.of(value), conditions);
  }

  private Measure where(Expression condition) {
    return new Measure(
        function,
        arguments,
        Stream.concat(conditions.stream(), Expressions.conjuncts(condition).stream()).toList());
  }

  /// A BIGINT is summed as a decimal, so that only the whole sum has to fit.
  private Measure sum() {
    Expression value = plain(argument());
    return of(
        SUM,
        value.type().equals(DataType.BIGINT)
            ? Expressions.cast(value, Coercions.asDecimal(DataType.BIGINT))
            : value);
  }

  private Optional<Split> average(DataType type) {
    Function<List<Expression>, Expression> mean =
        parts ->
            Expressions.arithmetic(
                ArithmeticOperator.DIVIDE,
                type.isDecimal() ? parts.getFirst() : Expressions.cast(parts.getFirst(), type),
                parts.getLast());
    Expression sample =
        mean.apply(
            List.of(
                new Expression.Column(0, sum().type()), new Expression.Column(1, DataType.BIGINT)));
    return sample.type().equals(type)
        ? Optional.of(new Split(List.of(sum(), valueCount()), mean))
        : Optional.empty();
  }

  private Optional<Split> distinctCount() {
    DataType type = plain(argument()).type();
    return type.isInteger() && !type.isWide()
        ? Optional.of(
            new Split(
                halves(),
                parts ->
                    Expressions.arithmetic(
                        ArithmeticOperator.ADD,
                        cardinality(parts.getFirst()),
                        cardinality(parts.getLast()))))
        : Optional.empty();
  }

  private Measure bitmap() {
    return argument() instanceof Expression.Call(ScalarFunction maker, List<Expression> values, _)
            && maker.name().equals("to_bitmap")
            && values.getFirst().type().isInteger()
        ? of(BITMAP_AGG, plain(values.getFirst()))
        : of(BITMAP_UNION, argument());
  }

  /// Without the casts that only widen a number.
  private static Expression plain(Expression value) {
    return value instanceof Expression.Cast(Expression input, DataType type, _)
            && input.type().isNumeric()
            && !input.type().isFloatingPoint()
            && Coercions.keepsValue(input.type(), type)
        ? plain(input)
        : value;
  }

  private static Optional<Split> count(Measure measure) {
    return one(
        measure,
        total -> Expressions.coalesce(List.of(total, new Literal(Value.of(0), DataType.BIGINT))));
  }

  private static Optional<Split> one(Measure measure, UnaryOperator<Expression> result) {
    return Optional.of(new Split(List.of(measure), parts -> result.apply(parts.getFirst())));
  }

  private static Expression cardinality(Expression bitmap) {
    return Calls.call("bitmap_count", bitmap);
  }

  private static Expression estimate(Expression sketch) {
    return Calls.call("hll_cardinality", sketch);
  }
}
