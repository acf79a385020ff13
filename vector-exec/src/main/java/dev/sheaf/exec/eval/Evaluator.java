package dev.sheaf.exec.eval;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Evaluates some expressions over batch after batch, on one thread at a time, reusing its buffers.
/// What they have in common is computed once.
public final class Evaluator {
  private final List<Expression> expressions;
  private final Scope scope;
  private final @Nullable ConditionNode[] conditions;
  private final Batch output;

  public Evaluator(List<Expression> expressions, StatementTime time, Workspace workspace) {
    this.expressions = List.copyOf(expressions);
    this.scope = new Scope(time, workspace);
    this.output = new Output();
    this.conditions = new ConditionNode[expressions.size()];
  }

  /// A batch with a column for each expression, valid while `input` is and until the next call.
  /// Nothing is read or computed, and no error raised, until a column is asked for.
  ///
  /// @param input at most [Batch#MAX_ROWS] rows
  public Batch evaluate(Batch input) {
    checkArgument(input.rows() <= Batch.MAX_ROWS);
    scope.enter(input);
    return output;
  }

  /// The mask of the latest input's rows for which a BOOLEAN expression is true. Not to be changed.
  public long[] trueRows(int index) {
    ConditionNode condition = conditions[index];
    if (condition == null) {
      condition = scope.condition(expressions.get(index));
      conditions[index] = condition;
    }
    return condition.truth().trues();
  }

  private final class Output extends Operands {
    private @Nullable Scope sparseScope;
    private @Nullable Operands sparse;

    Output() {
      super(scope, expressions);
    }

    @Override
    public Vector column(int index, Selection selection, VectorBuffer into) {
      if (expressions.get(index) instanceof Column column) {
        return scope.batch().column(column.index(), selection, into);
      }
      if (!selection.isSparse() || node(index).isCurrent()) {
        return into.select(column(index), selection);
      }
      if (sparseScope == null || sparse == null) {
        sparseScope = scope.newChild();
        sparse = new Operands(sparseScope, expressions);
      }
      sparseScope.enter(selection.mask());
      return into.copy(sparse.column(index));
    }
  }
}
