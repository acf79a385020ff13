package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// An aggregation as two: one of parts of each group, and one that combines their results.
final class SplitAggregate {
  /// Sums of decimals with more digits can overflow in a part though not in the whole.
  private static final int MOST_SUMMED_DIGITS = 32;

  private final List<AggregateCall> calls;

  private SplitAggregate(List<AggregateCall> calls) {
    this.calls = calls;
  }

  static Optional<SplitAggregate> of(Plan.Aggregate aggregate) {
    List<DataType> types = aggregate.input().types();
    for (AggregateCall call : aggregate.calls()) {
      if (call.distinct()
          || call.function().combiner().isEmpty()
          || (call.function() == AggregateFunction.SUM
              && Coercions.asDecimal(types.get(call.arguments().getFirst())).precision()
                  > MOST_SUMMED_DIGITS)) {
        return Optional.empty();
      }
    }
    return Optional.of(new SplitAggregate(aggregate.calls()));
  }

  /// The keys, then a partial result for each call.
  ///
  /// @param sources gives, over `input`, what was at a position of the aggregation's own input
  Plan.Aggregate partial(Plan input, List<Integer> keys, IntFunction<Expression> sources) {
    List<Expression> columns = Columns.of(input);
    List<AggregateCall> partials = new ArrayList<>();
    for (AggregateCall call : calls) {
      // A BIGINT is summed as a decimal, so that only the whole sum has to fit.
      boolean widens =
          call.function() == AggregateFunction.SUM
              && sources.apply(call.arguments().getFirst()).type().equals(DataType.BIGINT);
      AggregateCall moved =
          call.mapColumns(
              position -> {
                Expression source = sources.apply(position);
                return Columns.place(
                    widens && position != call.filter()
                        ? Expressions.cast(source, Coercions.asDecimal(DataType.BIGINT))
                        : source,
                    columns);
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
    return new Plan.Aggregate(Plans.project(input, columns), keys, partials);
  }

  /// The aggregation's own output, from keys and partial results that are computed over `input`.
  Plan combine(Plan input, List<Expression> keys, List<Expression> partials) {
    List<Expression> columns = new ArrayList<>(keys);
    List<AggregateCall> combiners = new ArrayList<>();
    List<Expression> results =
        Columns.between(0, keys.size(), keys.stream().map(Expression::type).toList());
    for (int index = 0; index < calls.size(); index++) {
      AggregateFunction function = calls.get(index).function();
      DataType type = partials.get(index).type();
      combiners.add(
          new AggregateCall(
              function.combiner().orElseThrow(), List.of(columns.size()), false, type));
      Expression result = new Column(columns.size(), type);
      columns.add(partials.get(index));
      if (!function.valueOfNoRows().isNull()) {
        result = Expressions.coalesce(List.of(result, new Literal(function.valueOfNoRows(), type)));
      }
      results.add(Expressions.cast(result, calls.get(index).type()));
    }
    List<Integer> positions = IntStream.range(0, keys.size()).boxed().toList();
    return Plans.project(
        new Plan.Aggregate(Plans.project(input, columns), positions, combiners), results);
  }
}
