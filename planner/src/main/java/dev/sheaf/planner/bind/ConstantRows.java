package dev.sheaf.planner.bind;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/// The rows of a VALUES list. Its cells keep their own types, to be cast by batch when the plan
/// runs: a column whose cells have several types travels as one column for each.
final class ConstantRows {
  private final List<List<Literal>> columns;

  ConstantRows(int width) {
    this.columns = Stream.<List<Literal>>generate(ArrayList::new).limit(width).toList();
  }

  /// `cell` gives the value in a column.
  void add(IntFunction<Literal> cell) {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).add(cell.apply(column));
    }
  }

  List<Literal> column(int column) {
    return columns.get(column);
  }

  /// The rows in the types of the fields, each of which a failed cast names.
  Plan plan(List<Field> fields) {
    List<DataType> types = new ArrayList<>();
    List<Expression> results = new ArrayList<>();
    int[][] slots = new int[columns.size()][];
    for (int column = 0; column < columns.size(); column++) {
      Field field = fields.get(column);
      Map<DataType, Column> parts = new LinkedHashMap<>();
      List<Literal> cells = columns.get(column);
      slots[column] = new int[cells.size()];
      if (Iterables.all(cells, cell -> needsNoCast(cell, field.type()))) {
        Arrays.fill(slots[column], types.size());
        results.add(append(types, field.type()));
        continue;
      }
      for (int row = 0; row < cells.size(); row++) {
        if (!cells.get(row).value().isNull()) {
          DataType type = carrier(cells.get(row).type());
          slots[column][row] = parts.computeIfAbsent(type, _ -> append(types, type)).index();
        }
      }
      results.add(merge(List.copyOf(parts.values()), field));
    }
    List<List<Value>> rows = new ArrayList<>();
    for (int row = 0; row < columns.getFirst().size(); row++) {
      Value[] values = new Value[types.size()];
      Arrays.fill(values, Value.NULL);
      for (int column = 0; column < columns.size(); column++) {
        Value value = columns.get(column).get(row).value();
        if (!value.isNull()) {
          values[slots[column][row]] = value;
        }
      }
      rows.add(Arrays.asList(values));
    }
    return new Plan.Project(new Plan.Values(types, rows), results);
  }

  private static Expression merge(List<Column> parts, Field field) {
    if (parts.size() <= 1) {
      return Expressions.assign(
          parts.isEmpty() ? Expression.Literal.NULL : parts.getFirst(), field);
    }
    Field nullable = new Field(field.name(), field.type(), true);
    Expression merged =
        Expressions.coalesce(
            parts.stream().map(part -> Expressions.assign(part, nullable)).toList());
    return field.nullable() ? merged : Expressions.assign(merged, field);
  }

  /// Setting up a cast takes longer than a single row takes to write.
  private static boolean needsNoCast(Literal cell, DataType type) {
    DataType own = cell.type();
    boolean isHeldAlike =
        (own.isInteger() && type.isInteger())
            || (own.isDecimal() && type.isDecimal() && own.scale() == type.scale());
    return isHeldAlike
        && !type.isWide()
        && !cell.value().isNull()
        && Coercions.keepsValue(own, type);
  }

  private static Column append(List<DataType> types, DataType type) {
    types.add(type);
    return new Column(types.size() - 1, type);
  }

  /// A type that holds the same values, and that many cells share.
  private static DataType carrier(DataType type) {
    if (type.isDecimal()) {
      return DataType.decimal(type.isWide() ? DataType.MAX_DECIMAL_DIGITS : 18, type.scale());
    }
    return type.isInteger() && !type.isWide() ? DataType.BIGINT : type;
  }
}
