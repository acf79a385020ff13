package dev.sheaf.planner.plan;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// The bookkeeping that comes with naming columns by position.
public final class Columns {
  private Columns() {}

  public static Column at(int position, List<DataType> types) {
    return new Column(position, types.get(position));
  }

  public static List<Expression> at(List<Integer> positions, Plan plan) {
    List<DataType> types = plan.types();
    return positions.stream().<Expression>map(position -> at(position, types)).toList();
  }

  /// The columns from `from` up to, but not including, `to`, in a list that may be changed.
  public static List<Expression> between(int from, int to, List<DataType> types) {
    List<Expression> columns = new ArrayList<>(to - from);
    for (int position = from; position < to; position++) {
      columns.add(at(position, types));
    }
    return columns;
  }

  /// A plan's columns, in a list that may be changed.
  public static List<Expression> of(Plan plan) {
    List<DataType> types = plan.types();
    return between(0, types.size(), types);
  }

  public static BitSet positions(int from, int to) {
    BitSet positions = new BitSet(to);
    positions.set(from, to);
    return positions;
  }

  public static BitSet readBy(List<Expression> expressions) {
    BitSet read = new BitSet();
    expressions.forEach(expression -> read.or(expression.columns()));
    return read;
  }

  public static Expression move(Expression expression, IntUnaryOperator position) {
    return expression.replaceColumns(
        column -> new Column(position.applyAsInt(column.index()), column.type()));
  }

  public static Expression shift(Expression expression, int distance) {
    return distance == 0 ? expression : move(expression, position -> position + distance);
  }

  /// The expression over the input of an operator whose columns are these `sources`.
  public static Expression inline(Expression expression, List<Expression> sources) {
    return expression.replaceColumns(column -> sources.get(column.index()));
  }

  public static boolean areBare(List<Expression> expressions) {
    for (Expression expression : expressions) {
      if (!(expression instanceof Column)) {
        return false;
      }
    }
    return true;
  }

  /// Where an expression is in a projection, to which it is added if need be.
  public static int place(Expression expression, List<Expression> projection) {
    int position = projection.indexOf(expression);
    if (position < 0) {
      position = projection.size();
      projection.add(expression);
    }
    return position;
  }
}
