package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An aggregation as two: one of parts of each group, and one that combines their results.
///
/// @param source the first operator below `whole` that is no projection
/// @param columns the columns of the aggregation's input, over `source`
record SplitAggregate(Plan.Aggregate whole, Plan source, List<Expression> columns) {
  /// Sums of decimals with more digits can overflow in a part though not in the whole.
  private static final int MOST_SUMMED_DIGITS = 32;

  static Optional<SplitAggregate> of(Plan.Aggregate whole) {
    Plan source = whole.input();
    List<Expression> columns = Columns.of(source);
    while (source instanceof Plan.Project(Plan input, List<Expression> expressions)
        && (Columns.areBare(columns) || Columns.areBare(expressions))) {
      columns.replaceAll(column -> Columns.inline(column, expressions));
      source = input;
    }
    return columns.stream().allMatch(Expression::isDeterministic)
            && whole.calls().stream().allMatch(call -> canSplit(call, columns))
        ? Optional.of(new SplitAggregate(whole, source, columns))
        : Optional.empty();
  }

  /// With no keys there would be a group even of no rows. Grouping would make -0.0 and 0.0 one.
  static boolean canGroup(Plan input, List<Integer> keys) {
    List<DataType> types = input.types();
    return !keys.isEmpty()
        && keys.stream()
            .map(types::get)
            .allMatch(type -> type.isComparable() && !type.isFloatingPoint());
  }

  /// Over the source.
  List<Expression> keys() {
    return whole.keys().stream().map(columns::get).toList();
  }

  /// All that the calls read, over the source.
  List<Expression> arguments() {
    return whole.calls().stream()
        .flatMap(call -> call.columns().stream().mapToObj(columns::get))
        .toList();
  }

  /// The keys, then a partial result for each call.
  ///
  /// @param keys over `input`
  /// @param onInput says an expression of the source over `input`
  Plan partial(Plan input, List<Expression> keys, UnaryOperator<Expression> onInput) {
    List<Expression> projection = new ArrayList<>(keys);
    List<AggregateCall> partials = new ArrayList<>();
    for (AggregateCall call : whole.calls()) {
      // A BIGINT is summed as a decimal, so that only the whole sum has to fit.
      boolean widens = DataType.BIGINT.equals(summedType(call, columns));
      AggregateCall moved =
          call.mapColumns(
              position -> {
                Expression value = onInput.apply(columns.get(position));
                return Columns.place(
                    widens && position != call.filter()
                        ? Expressions.cast(value, Coercions.asDecimal(DataType.BIGINT))
                        : value,
                    projection);
              });
      DataType type = widens ? DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0) : call.type();
      partials.add(
          new AggregateCall(
              call.function(),
              moved.arguments(),
              call.parameters(),
              false,
              moved.filter(),
              moved.order(),
              type));
    }
    return new Plan.Aggregate(Plans.project(input, projection), first(keys.size()), partials);
  }

  /// The aggregation's own output.
  ///
  /// @param parts has the aggregation's keys, then its partial results
  Plan combine(Plan parts) {
    int keys = whole.keys().size();
    List<DataType> types = parts.types();
    List<AggregateCall> combiners = new ArrayList<>();
    List<Expression> results = Columns.between(0, keys, types);
    for (AggregateCall call : whole.calls()) {
      Column part = Columns.at(results.size(), types);
      Value ofNoRows = call.function().valueOfNoRows();
      combiners.add(
          new AggregateCall(
              call.function().combiner().orElseThrow(), List.of(part.index()), false, part.type()));
      Expression result =
          ofNoRows.isNull()
              ? part
              : Expressions.coalesce(List.of(part, new Literal(ofNoRows, part.type())));
      results.add(Expressions.cast(result, call.type()));
    }
    return Plans.project(new Plan.Aggregate(parts, first(keys), combiners), results);
  }

  private static boolean canSplit(AggregateCall call, List<Expression> columns) {
    DataType summed = summedType(call, columns);
    return !call.distinct()
        && call.function().combiner().isPresent()
        && (summed == null || Coercions.asDecimal(summed).precision() <= MOST_SUMMED_DIGITS);
  }

  private static @Nullable DataType summedType(AggregateCall call, List<Expression> columns) {
    return call.function() == AggregateFunction.SUM
        ? columns.get(call.arguments().getFirst()).type()
        : null;
  }

  private static List<Integer> first(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
