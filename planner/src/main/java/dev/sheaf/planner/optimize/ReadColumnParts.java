package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/// Has a scan read a struct's field, or the length of an array or a map, for the filter and the
/// projection above it. The whole column stays among the outputs until columns are next pruned.
final class ReadColumnParts {
  private final List<ScanOutput> outputs;

  private ReadColumnParts(Plan.Scan scan) {
    this.outputs = new ArrayList<>(scan.outputs());
  }

  static Plan apply(Plan plan) {
    Plan rows = plan instanceof Plan.Project project ? project.input() : plan;
    Plan source = rows instanceof Plan.Filter filter ? filter.input() : rows;
    if (!(source instanceof Plan.Scan scan)) {
      return Plans.mapInputs(plan, ReadColumnParts::apply);
    }
    if (scan.types().stream().noneMatch(DataType::isNested)) {
      return plan;
    }
    ReadColumnParts parts = new ReadColumnParts(scan);
    List<Expression> columns =
        plan instanceof Plan.Project project ? project.expressions() : Columns.of(scan);
    List<Expression> conjuncts =
        rows instanceof Plan.Filter filter ? Expressions.conjuncts(filter.condition()) : List.of();
    columns = parts.read(columns);
    conjuncts = parts.read(conjuncts);
    return Plans.project(Plans.filter(scan.withOutputs(parts.outputs), conjuncts), columns);
  }

  private List<Expression> read(List<Expression> expressions) {
    return expressions.stream().map(expression -> expression.rewrite(this::read)).toList();
  }

  private Expression read(Expression node) {
    if (!(node instanceof Call call)
        || call.arguments().isEmpty()
        || !(call.arguments().getFirst() instanceof Column whole)
        || !whole.type().isNested()) {
      return node;
    }
    ColumnPart part = outputs.get(whole.index()).part();
    return switch (call.function().name()) {
      case "cardinality" -> column(part.then(ColumnPart.LENGTH), call.type());
      case "struct_element" ->
          call.arguments().getLast() instanceof Literal(Value.Int(long field), _)
              ? column(part.then((int) field - 1), call.type())
              : node;
      default -> node;
    };
  }

  private Column column(ColumnPart part, DataType type) {
    ScanOutput output = new ScanOutput(part, type, ScanOutput.Role.VALUES);
    if (!outputs.contains(output)) {
      outputs.add(output);
    }
    return new Column(outputs.indexOf(output), type);
  }
}
