package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Makes `sum(x + c)` of small integers `sum(x) + c * count(x)`, so that any number of them cost
/// what one does.
final class SplitShiftedSums {
  private SplitShiftedSums() {}

  /// @param column as wide as the sum's argument
  private record Shifted(Expression column, long addend) {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Aggregate aggregate
        && aggregate.input() instanceof Plan.Project project
        && aggregate.calls().stream().filter(call -> shifted(call, project) != null).count() > 1)) {
      return plan;
    }
    List<Expression> inputs = new ArrayList<>(project.expressions());
    List<AggregateCall> calls = new ArrayList<>();
    int keys = aggregate.keys().size();
    Function<AggregateCall, Expression> result =
        call -> new Expression.Column(keys + placeOf(call, calls), call.type());
    List<Expression> outputs = new ArrayList<>();
    for (int key = 0; key < keys; key++) {
      outputs.add(new Expression.Column(key, aggregate.types().get(key)));
    }
    for (AggregateCall call : aggregate.calls()) {
      Shifted sum = shifted(call, project);
      if (sum == null) {
        outputs.add(result.apply(call));
        continue;
      }
      List<Integer> column = List.of(placeOf(sum.column, inputs));
      Expression total =
          result.apply(new AggregateCall(call.function(), column, false, call.type()));
      Expression count =
          result.apply(new AggregateCall(AggregateFunction.COUNT, column, false, DataType.BIGINT));
      Expression shift =
          Expressions.arithmetic(
              ArithmeticOperator.MULTIPLY, count, Expressions.literal(sum.addend));
      outputs.add(
          Expressions.cast(
              Expressions.arithmetic(ArithmeticOperator.ADD, total, shift), call.type()));
    }
    Plan arguments = new Plan.Project(project.input(), inputs);
    return new Plan.Project(new Plan.Aggregate(arguments, aggregate.keys(), calls), outputs);
  }

  /// Null unless the call is such a sum, in which no row can overflow.
  private static @Nullable Shifted shifted(AggregateCall call, Plan.Project project) {
    if (call.function() == AggregateFunction.SUM
        && !call.distinct()
        && call.filter() == AggregateCall.NO_FILTER
        && project.expressions().get(call.arguments().getFirst())
            instanceof Expression.Arithmetic sum
        && (sum.operator() == ArithmeticOperator.ADD
            || sum.operator() == ArithmeticOperator.SUBTRACT)
        && sum.right() instanceof Expression.Literal(Value.Int(long constant), DataType _)
        && constant == (short) constant) {
      Expression narrow = sum.left() instanceof Expression.Cast cast ? cast.input() : sum.left();
      TypeKind from = narrow.type().kind();
      TypeKind to = sum.type().kind();
      boolean tiny = from == TypeKind.TINYINT || from == TypeKind.SMALLINT;
      if (narrow instanceof Expression.Column
          && (to == TypeKind.BIGINT ? tiny || from == TypeKind.INT : tiny && to == TypeKind.INT)) {
        return new Shifted(
            Expressions.cast(narrow, sum.type()),
            sum.operator() == ArithmeticOperator.ADD ? constant : -constant);
      }
    }
    return null;
  }

  private static <T> int placeOf(T item, List<T> items) {
    if (!items.contains(item)) {
      items.add(item);
    }
    return items.indexOf(item);
  }
}
