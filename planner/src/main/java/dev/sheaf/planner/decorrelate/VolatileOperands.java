package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Makes `rand() IN (…)` draw once for each row, not once for each row that it is compared with.
final class VolatileOperands {
  private final int width;
  private final List<Expression> operands = new ArrayList<>();

  private VolatileOperands(int width) {
    this.width = width;
  }

  /// The apply over a left input that computes those operands, if it has any.
  static Optional<Plan> computeOnce(Plan.Apply apply) {
    if (apply.kind() != JoinKind.LEFT_MARK || apply.condition().isDeterministic()) {
      return Optional.empty();
    }
    List<Expression> columns = Columns.of(apply.left());
    int width = columns.size();
    VolatileOperands found = new VolatileOperands(width);
    found.collect(apply.condition());
    int added = found.operands.size();
    if (added == 0) {
      return Optional.empty();
    }
    Plan left = new Plan.Project(apply.left(), Subplans.concat(columns, found.operands));
    Plan marked =
        new Plan.Apply(
            apply.id(), apply.kind(), left, apply.right(), found.replace(apply.condition()));
    Expression mark = new Column(width + added, DataType.BOOLEAN);
    return Optional.of(new Plan.Project(marked, Subplans.concat(columns, List.of(mark))));
  }

  private void collect(Expression expression) {
    if (expression.isDeterministic()) {
      return;
    }
    if (expression.columns().length() <= width) {
      operands.add(expression);
    } else {
      expression.children().forEach(this::collect);
    }
  }

  private Expression replace(Expression expression) {
    int operand = operands.indexOf(expression);
    if (operand >= 0) {
      return new Column(width + operand, expression.type());
    }
    return expression instanceof Column(int index, DataType type) && index >= width
        ? new Column(index + operands.size(), type)
        : expression.mapChildren(this::replace);
  }
}
