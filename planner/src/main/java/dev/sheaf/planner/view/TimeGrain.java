package dev.sheaf.planner.view;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.eval.ColumnDomain;
import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.eval.Speculation;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Period;
import dev.sheaf.planner.plan.Plan;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Says that an expression's value is the same throughout each unit of some time.
record TimeGrain(Expression time, Period unit) {
  private static final Map<String, Period> PARTS =
      Map.of(
          "year",
          Period.YEAR,
          "quarter",
          Period.QUARTER,
          "month",
          Period.MONTH,
          "monthname",
          Period.MONTH,
          "hour",
          Period.HOUR,
          "minute",
          Period.MINUTE,
          "second",
          Period.SECOND);

  /// For an expression that is the start of the unit.
  static Optional<TimeGrain> ofStart(Expression expression) {
    if (expression instanceof Expression.Cast(Expression input, DataType type, _)
        && input.type().equals(DataType.DATETIME)
        && type.equals(DataType.DATE)) {
      return Optional.of(new TimeGrain(input, Period.DAY));
    }
    return expression
                instanceof Expression.Call(ScalarFunction function, List<Expression> arguments, _)
            && function.name().equals("date_trunc")
            && arguments.getFirst() instanceof Literal(Value.Bytes unit, _)
        ? Period.named(unit.text()).map(period -> new TimeGrain(arguments.getLast(), period))
        : Optional.empty();
  }

  /// For such a start, or a part of the time.
  static Optional<TimeGrain> of(Expression expression) {
    if (expression
            instanceof Expression.Call(ScalarFunction function, List<Expression> arguments, _)
        && PARTS.containsKey(function.name())) {
      return Optional.of(
          new TimeGrain(arguments.getFirst(), requireNonNull(PARTS.get(function.name()))));
    }
    return ofStart(expression);
  }

  /// A constant in the place of a unit's start that is the same throughout the one partition which
  /// is read, so that the column of times is not. Any other value stays as it is.
  static Expression settled(Expression value, List<Plan> leaves) {
    if (!(value.isImmutable()
        && ofStart(value).map(TimeGrain::time).orElse(null) instanceof Expression.Column column
        && leaves.get(Block.leafOf(column.index())) instanceof Plan.Scan scan
        && scan.table()
            .definition()
            .partitioning()
            .columnIds()
            .equals(List.of(Block.keyOf(column.index())))
        && scan.tablets().partitions().size() == 1
        && scan.tablets().partitions().getFirst().keys()
            instanceof PartitionKeys.Between(List<Value> lower, List<Value> upper)
        && Stream.of(lower, upper).allMatch(end -> !end.isEmpty() && !end.getFirst().isNull()))) {
      return value;
    }
    ConstantFolder constants = new ConstantFolder(new StatementTime(ZoneOffset.UTC, Instant.EPOCH));
    LongFunction<Value> startOf =
        time ->
            constants.evaluate(
                value.replaceColumns(_ -> new Literal(Value.of(time), column.type())));
    return Speculation.attempt(() -> startOf.apply(lower.getFirst().asLong()))
        .filter(
            first ->
                Speculation.attempt(() -> startOf.apply(upper.getFirst().asLong() - 1))
                    .equals(Optional.of(first)))
        .<Expression>map(start -> new Literal(start, value.type()))
        .orElse(value);
  }

  /// Whether each of its units lies within one of the other's.
  boolean refines(TimeGrain other) {
    boolean isSameTime =
        time.equals(other.time)
            || (other.time instanceof Expression.Cast(Expression input, DataType type, _)
                && input.equals(time)
                && type.equals(DataType.DATE));
    return isSameTime
        && (unit == other.unit || (unit != Period.WEEK && unit.compareTo(other.unit) < 0));
  }

  /// The condition on `start` that holds just where one on its column does, if that takes only
  /// whole units.
  ///
  /// @param stored stands for `start` in the result
  static Optional<Expression> restate(
      ColumnDomain wanted, Expression start, Expression stored, StatementTime time) {
    ConstantFolder constants = new ConstantFolder(time);
    UnaryOperator<Value> startOf =
        value ->
            value.isNull()
                ? value
                : constants.evaluate(
                    start.replaceColumns(column -> new Literal(value, column.type())));
    return Speculation.attempt(
            () ->
                Domain.of(
                    wanted.domain().ranges().stream()
                        .map(
                            each ->
                                Range.closed(startOf.apply(each.low()), startOf.apply(each.high())))
                        .toList(),
                    wanted.domain().includesNull()))
        .filter(starts -> ColumnDomain.where(start, starts, time).equals(Optional.of(wanted)))
        .map(starts -> condition(stored, starts));
  }

  private static Expression condition(Expression subject, Domain domain) {
    List<Expression> alternatives = new ArrayList<>();
    for (Range range : domain.ranges()) {
      List<Expression> ends = new ArrayList<>();
      if (!range.low().isNull()) {
        ends.add(
            Expressions.compare(
                ComparisonOperator.GREATER_OR_EQUAL,
                subject,
                new Literal(range.low(), subject.type())));
      }
      if (!range.high().isNull()) {
        ends.add(
            Expressions.compare(
                ComparisonOperator.LESS_OR_EQUAL,
                subject,
                new Literal(range.high(), subject.type())));
      }
      alternatives.add(
          ends.isEmpty() ? Expressions.not(Expressions.isNull(subject)) : Expressions.and(ends));
    }
    if (domain.includesNull()) {
      alternatives.add(Expressions.isNull(subject));
    }
    return Expressions.or(alternatives);
  }
}
