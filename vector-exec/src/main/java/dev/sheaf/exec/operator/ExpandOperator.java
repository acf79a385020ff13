package dev.sheaf.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Passes on each batch once for each list of columns and literals, as grouping sets need. It
/// copies nothing, and a column that a set leaves out is a constant NULL.
public final class ExpandOperator implements Operator {
  private final List<List<Expression>> projections;
  private final Map<Expression, FlatVector> literals = new HashMap<>();

  public ExpandOperator(List<List<Expression>> projections, Workspace workspace) {
    this.projections = projections;
    for (List<Expression> projection : projections) {
      for (Expression expression : projection) {
        if (expression instanceof Expression.Literal(Value value, DataType type)) {
          literals.computeIfAbsent(
              expression,
              _ -> workspace.newVectorBuffer().constant(value, type.physical(), 1).value());
        }
      }
    }
  }

  @Override
  public Instance open() {
    return new Repeater();
  }

  private final class Repeater implements Instance {
    private int next;

    @Override
    public Step process(Batch input) {
      Batch output = new Projected(input, projections.get(next));
      next = (next + 1) % projections.size();
      return next == 0 ? new Step.NeedsInput(output) : new Step.MoreOutput(output);
    }
  }

  private final class Projected implements Batch {
    private final Batch input;
    private final List<Expression> projection;

    Projected(Batch input, List<Expression> projection) {
      this.input = input;
      this.projection = projection;
    }

    @Override
    public int rows() {
      return input.rows();
    }

    @Override
    public int columnCount() {
      return projection.size();
    }

    @Override
    public Vector column(int index) {
      Expression expression = projection.get(index);
      return expression instanceof Expression.Column column
          ? input.column(column.index())
          : new ConstantVector(requireNonNull(literals.get(expression)), rows());
    }
  }
}
