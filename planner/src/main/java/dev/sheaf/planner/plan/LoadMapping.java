package dev.sheaf.planner.plan;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// How a load turns the rows of its files into those of its table.
///
/// @param inputs the positions of the files' columns that the expressions read, as their own from 0
/// @param condition which rows are loaded
/// @param columns the row that is written, as [BoundStatement.Write] describes it
/// @param omitted the ids of the columns that keep their values in the rows that are replaced
public record LoadMapping(
    Table table,
    List<Integer> inputs,
    Expression condition,
    List<Expression> columns,
    Set<Integer> omitted,
    StatementTime time) {
  public List<Field> fields() {
    List<ColumnDefinition> own = table.definition().columns();
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                new Field(i < own.size() ? own.get(i).name() : "__op", columns.get(i).type(), true))
        .toList();
  }
}
