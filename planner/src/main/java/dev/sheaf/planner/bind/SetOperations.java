package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.window.Frame;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.exec.window.WindowFunction;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Query;
import java.util.ArrayList;
import java.util.List;

/// Builds UNION, INTERSECT and EXCEPT out of unions, groupings and joins.
final class SetOperations {
  private SetOperations() {}

  /// The columns are named as those of the first operand.
  static Relation combine(Query.SetStep step, List<Relation> operands) {
    List<DataType> types = commonTypes(step, operands);
    List<Plan> inputs = operands.stream().map(operand -> Assembly.cast(operand, types)).toList();
    Plan first = inputs.getFirst();
    List<Plan> rest = inputs.subList(1, inputs.size());
    Plan rows =
        switch (step.operator()) {
          case UNION -> Assembly.union(inputs);
          case INTERSECT -> match(JoinKind.LEFT_SEMI, first, rest, types, step.all());
          case EXCEPT ->
              match(JoinKind.LEFT_ANTI, first, List.of(Assembly.union(rest)), types, step.all());
        };
    return new Relation(
        step.all() ? rows : Assembly.distinct(rows, types.size()),
        retyped(operands.getFirst().scope(), types));
  }

  static Scope retyped(Scope query, List<DataType> types) {
    List<Field> fields = new ArrayList<>();
    query.names().forEach(name -> fields.add(new Field(name, types.get(fields.size()), true)));
    return Scope.of(List.of(), fields);
  }

  static List<DataType> commonTypes(Query.SetStep step, List<Relation> operands) {
    int width = operands.getFirst().scope().size();
    for (Relation operand : operands) {
      if (operand.scope().size() != width) {
        throw step.location()
            .error(
                ErrorCode.INVALID_STATEMENT,
                "The queries of %s must have as many columns, but have %d and %d",
                step.operator(),
                width,
                operand.scope().size());
      }
    }
    List<DataType> types = new ArrayList<>();
    for (int position : Assembly.positions(0, width)) {
      List<Column> columns = operands.stream().map(each -> each.scope().column(position)).toList();
      types.add(step.location().blame(() -> Expressions.commonType(columns)));
      if (!step.all() || step.operator() != Query.SetOperator.UNION) {
        Assembly.checkKey(types.getLast(), step.operator().name(), step.location());
      }
    }
    return types;
  }

  /// With ALL, equal rows are numbered, so that the nth copy on the left needs an nth on the right.
  private static Plan match(
      JoinKind kind, Plan first, List<Plan> others, List<DataType> types, boolean all) {
    List<DataType> compared = new ArrayList<>(types);
    if (all) {
      compared.add(DataType.BIGINT);
    }
    int width = compared.size();
    List<Expression> right = new ArrayList<>();
    compared.forEach(type -> right.add(new Column(width + right.size(), type)));
    Expression same =
        RowComparisons.compare(
            ComparisonOperator.NULL_SAFE_EQUAL, Columns.between(0, width, compared), right);
    Plan rows = all ? numbered(first, types) : first;
    for (Plan other : others) {
      rows = new Plan.Join(kind, rows, all ? numbered(other, types) : other, same);
    }
    return all ? new Plan.Project(rows, Columns.between(0, types.size(), types)) : rows;
  }

  private static Plan numbered(Plan rows, List<DataType> types) {
    WindowCall number =
        new WindowCall.Positional(
            WindowFunction.ROW_NUMBER, List.of(), false, Frame.DEFAULT, DataType.BIGINT);
    return new Plan.Window(rows, Assembly.positions(0, types.size()), List.of(), List.of(number));
  }
}
