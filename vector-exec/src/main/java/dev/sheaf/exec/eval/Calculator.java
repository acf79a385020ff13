package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Evaluates an expression for single values, outside any query, in a little memory of its own.
final class Calculator implements AutoCloseable {
  private static final long MEMORY_BYTES = 8L * TextBuilder.MAX_BYTES;

  private final MemoryBudget budget = new MemoryBudget(MEMORY_BYTES);
  private final MemoryScope memory = budget.newScope();
  private final VectorBuffer argument;
  private final Evaluator evaluator;

  Calculator(Expression expression, StatementTime time) {
    Workspace workspace = new Workspace(memory, Kernels.PLAIN);
    this.argument = workspace.newVectorBuffer();
    this.evaluator = new Evaluator(List.of(expression), time, workspace);
  }

  /// The value of an expression that reads no column.
  Value value() {
    return evaluator.evaluate(Batch.of(1, List.of())).column(0).get(0);
  }

  /// The value where column 0 holds an integer.
  Value valueAt(long input) {
    Vector column = argument.constant(Value.of(input), PhysicalType.INTEGER, 1);
    return evaluator.evaluate(Batch.of(1, List.of(column))).column(0).get(0);
  }

  @Override
  public void close() {
    memory.close();
    budget.close();
  }
}
