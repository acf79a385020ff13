package dev.sheaf.exec.operator;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Turns each row into the values of some expressions. The output is lazy: see [Evaluator].
public final class ProjectOperator implements Operator {
  private final List<Expression> expressions;
  private final StatementTime time;
  private final Workspace workspace;

  public ProjectOperator(List<Expression> expressions, StatementTime time, Workspace workspace) {
    this.expressions = List.copyOf(expressions);
    this.time = time;
    this.workspace = workspace;
  }

  @Override
  public Instance open() {
    Evaluator evaluator = new Evaluator(expressions, time, workspace);
    return input -> new Step.NeedsInput(evaluator.evaluate(input));
  }
}
