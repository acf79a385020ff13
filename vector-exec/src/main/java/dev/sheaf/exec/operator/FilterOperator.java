package dev.sheaf.exec.operator;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Passes on the rows for which a condition is true. No column is copied until it is asked for.
public final class FilterOperator implements Operator {
  private final Expression condition;
  private final StatementTime time;
  private final Workspace workspace;

  public FilterOperator(Expression condition, StatementTime time, Workspace workspace) {
    this.condition = condition;
    this.time = time;
    this.workspace = workspace;
  }

  @Override
  public Instance open() {
    Evaluator evaluator = new Evaluator(List.of(condition), time, workspace);
    SelectedBatch selected = new SelectedBatch(workspace);
    return input -> {
      evaluator.evaluate(input);
      return new Step.NeedsInput(selected.select(input, evaluator.trueRows(0)));
    };
  }
}
