package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Some expressions over a scope's present rows. Each is compiled, and computed, in the form in
/// which it is asked for.
class Operands implements Batch {
  private final Scope scope;
  private final List<Expression> expressions;
  private final @Nullable Node[] nodes;
  private final @Nullable NestedNode[] apart;

  Operands(Scope scope, List<Expression> expressions) {
    this.scope = scope;
    this.expressions = expressions;
    this.nodes = new Node[expressions.size()];
    this.apart = new NestedNode[expressions.size()];
  }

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
    return node(index).vector();
  }

  @Override
  public @Nullable Entries entries(int index) {
    if (!expressions.get(index).type().isNested()) {
      return null;
    }
    NestedNode node = apart[index];
    if (node == null) {
      node = scope.nested(expressions.get(index));
      apart[index] = node;
    }
    return node.result().entries(0);
  }

  final Node node(int index) {
    Node node = nodes[index];
    if (node == null) {
      node = scope.node(expressions.get(index));
      nodes[index] = node;
    }
    return node;
  }
}
