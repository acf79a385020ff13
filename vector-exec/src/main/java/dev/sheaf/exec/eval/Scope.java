package dev.sheaf.exec.eval;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The rows that some nodes are evaluated over: a batch, or in a child scope those of its parent's
/// rows that reach a branch. Equal expressions in a scope share one node.
final class Scope {
  private final StatementTime time;
  private final Workspace workspace;
  private final @Nullable Parent parent;
  private final Map<Expression, Node> nodes = new HashMap<>();
  private final Map<Expression, NestedNode> apart = new HashMap<>();
  private Batch batch = Batch.of(0, List.of());
  private long generation;

  private record Parent(Scope scope, SelectedBatch rows) {}

  Scope(StatementTime time, Workspace workspace) {
    this(time, workspace, null);
  }

  private Scope(StatementTime time, Workspace workspace, @Nullable Parent parent) {
    this.time = time;
    this.workspace = workspace;
    this.parent = parent;
  }

  Scope newChild() {
    return new Scope(time, workspace, new Parent(this, new SelectedBatch(workspace)));
  }

  StatementTime time() {
    return time;
  }

  Workspace workspace() {
    return workspace;
  }

  Batch batch() {
    return batch;
  }

  int rows() {
    return batch.rows();
  }

  /// Changes whenever the rows do.
  long generation() {
    return generation;
  }

  void enter(Batch rows) {
    batch = rows;
    generation++;
  }

  /// Moves a child scope to some of its parent's rows.
  void enter(long[] mask) {
    enter(requireNonNull(parent).rows.select(parent.scope.batch, mask));
  }

  /// A child scope's rows among its parent's.
  Selection selection() {
    return requireNonNull(parent).rows.selection();
  }

  Node node(Expression expression) {
    Node node = nodes.get(expression);
    if (node == null) {
      node = compile(expression);
      nodes.put(expression, node);
    }
    return node;
  }

  /// The node of an expression whose values may be apart.
  NestedNode nested(Expression expression) {
    NestedNode node = apart.get(expression);
    if (node == null) {
      node = new NestedCompiler(this).compile(expression);
      apart.put(expression, node);
    }
    return node;
  }

  /// The node of a BOOLEAN expression, as masks.
  ConditionNode condition(Expression expression) {
    Node node = node(expression);
    return node instanceof ConditionNode condition ? condition : MatchNode.ofBoolean(this, node);
  }

  private Node compile(Expression expression) {
    if (parent == null || expression instanceof Expression.Condition) {
      return new Compiler(this).compile(expression);
    }
    // A volatile call is drawn once for each row, however many branches repeat it.
    if (expression instanceof Expression.Call call && call.function().isVolatile()) {
      return new Inherited(parent.scope.node(call), null);
    }
    Node own = new Compiler(this).compile(expression);
    Node outer =
        expression instanceof Expression.Column ? null : parent.scope.nodes.get(expression);
    return outer == null ? own : new Inherited(outer, own);
  }

  /// Takes this scope's rows from a node of the parent, unless that has yet to be computed and
  /// there is another way.
  private final class Inherited extends Node {
    private final Node outer;
    private final @Nullable Node own;
    private final VectorBuffer selected = workspace.newVectorBuffer();

    Inherited(Node outer, @Nullable Node own) {
      super(Scope.this);
      this.outer = outer;
      this.own = own;
    }

    @Override
    Vector compute() {
      return own == null || outer.isCurrent()
          ? selected.select(outer.vector(), selection())
          : own.vector();
    }
  }
}
