package dev.sheaf.planner.bind;

import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.optimize.Optimizer;
import dev.sheaf.planner.session.PlanningContext;

/// What all the binders of one statement share.
record Environment(PlanningContext context, Marks marks) {
  StatementTime time() {
    return new StatementTime(context.settings().timeZone(), context.now());
  }

  /// The value of an expression that reads no column.
  Expression.Literal evaluate(Expression expression) {
    return new Expression.Literal(
        new ConstantFolder(time()).evaluate(expression), expression.type());
  }

  Optimizer optimizer() {
    return new Optimizer(context.settings(), time());
  }

  CatalogNames catalog() {
    return new CatalogNames(context.catalog(), context.database());
  }
}
