package dev.sheaf.planner.bind;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The keys and aggregates of one SELECT. Until they are all known, an aggregate is a column
/// numbered past those of the input; [#rebind] then puts expressions onto the aggregation's output.
final class Grouping {
  private final Environment environment;
  private final Scope input;
  private final Map<Expression, Integer> keys = new LinkedHashMap<>();
  private final Map<Call, Column> calls = new LinkedHashMap<>();

  private record Call(AggregateFunction function, List<Expression> arguments, boolean distinct) {}

  Grouping(Environment environment, Scope input) {
    this.environment = environment;
    this.input = input;
  }

  boolean isEmpty() {
    return keys.isEmpty() && calls.isEmpty();
  }

  boolean isKey(Expression expression) {
    return keys.containsKey(expression);
  }

  void addKey(Expression key, Location location) {
    if (key.columns().length() > input.size()) {
      throw location.error(ErrorCode.INVALID_STATEMENT, "An aggregate cannot be used in GROUP BY");
    }
    keys.putIfAbsent(key, keys.size());
  }

  Expression addCall(AggregateFunction function, Term term) {
    TermBinder binder =
        new TermBinder(environment, new Clause.OverRows(input, "another aggregate"));
    List<Expression> arguments = new ArrayList<>();
    term.operands().forEach(operand -> arguments.add(binder.bind(operand)));
    List<DataType> types = arguments.stream().map(Expression::type).toList();
    DataType type = term.location().blame(() -> function.resultType(types));
    boolean distinct =
        ((Term.Call) term.form()).distinct()
            && switch (function) {
              case COUNT, SUM, AVG -> true;
              default -> !function.ignoresDuplicates();
            };
    if (function == AggregateFunction.COUNT && !distinct) {
      arguments.removeIf(each -> each instanceof Literal literal && !literal.value().isNull());
    }
    return calls.computeIfAbsent(
        new Call(function, arguments, distinct),
        _ -> new Column(input.size() + calls.size(), type));
  }

  Plan aggregate(Plan rows) {
    Map<Expression, Integer> columns = new LinkedHashMap<>(keys);
    List<AggregateCall> bound = new ArrayList<>();
    calls.forEach(
        (call, result) -> {
          List<Integer> arguments = new ArrayList<>();
          for (Expression argument : call.arguments()) {
            arguments.add(columns.computeIfAbsent(argument, _ -> columns.size()));
          }
          bound.add(new AggregateCall(call.function(), arguments, call.distinct(), result.type()));
        });
    return new Plan.Aggregate(
        new Plan.Project(rows, List.copyOf(columns.keySet())), List.copyOf(keys.values()), bound);
  }

  Expression rebind(Expression expression, Location location) {
    Integer key = expression instanceof Literal ? null : keys.get(expression);
    if (key != null) {
      return new Column(key, expression.type());
    }
    if (!(expression instanceof Column(int index, DataType type))) {
      return expression.mapChildren(child -> rebind(child, location));
    }
    if (index < input.size()) {
      String name = input.entries().get(index).name();
      throw location.error(
          ErrorCode.INVALID_STATEMENT,
          "Column %s is neither grouped nor aggregated; add it to GROUP BY, or use any_value(%s)",
          name,
          name);
    }
    return new Column(keys.size() + index - input.size(), type);
  }
}
