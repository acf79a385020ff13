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
  /// Below one row in this many, it pays to compute only those that are asked for.
  private static final int SPARSE = 8;

  private final List<Expression> expressions;
  private final Scope scope;
  private final @Nullable Node[] nodes;
  private final @Nullable Node[] sparseNodes;
  private final @Nullable ConditionNode[] conditions;
  private final Batch output = new Output();
  private @Nullable Scope sparseScope;

  public Evaluator(List<Expression> expressions, StatementTime time, Workspace workspace) {
    this.expressions = List.copyOf(expressions);
    this.scope = new Scope(time, workspace);
    this.nodes = new Node[expressions.size()];
    this.sparseNodes = new Node[expressions.size()];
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

  private Node node(@Nullable Node[] compiled, Scope owner, int index) {
    Node node = compiled[index];
    if (node == null) {
      node = owner.node(expressions.get(index));
      compiled[index] = node;
    }
    return node;
  }

  private final class Output implements Batch {
    @Override
    public int rows() {
      return scope.rows();
    }

    @Override
    public int columnCount() {
      return expressions.size();
    }

    @Override
    public Vector column(int index) {
      return node(nodes, scope, index).vector();
    }

    @Override
    public Vector column(int index, Selection selection, VectorBuffer into) {
      if (expressions.get(index) instanceof Column column) {
        return scope.batch().column(column.index(), selection, into);
      }
      if (selection.count() >= selection.rows() / SPARSE || node(nodes, scope, index).isCurrent()) {
        return into.select(column(index), selection);
      }
      if (sparseScope == null) {
        sparseScope = scope.newChild();
      }
      sparseScope.enter(selection.mask());
      return into.copy(node(sparseNodes, sparseScope, index).vector());
    }
  }
}
