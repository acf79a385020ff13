package dev.sheaf.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The parts of a query's expressions that need operators of their own. Each stands in its
/// expression as a column numbered past those of the input, until a [Stage] computes it.
final class Deferred {
  private static final int MAX_SUBQUERIES = 256;

  private final Scope input;
  private final List<Query.NamedWindow> windows;
  private final List<Part> parts = new ArrayList<>();
  private final Map<Object, Column> columns = new HashMap<>();
  private int subqueries;
  private boolean matchesSubqueries;

  sealed interface Part permits AggregatePart, WindowPart, SubqueryPart, GroupingMask, Named {}

  /// A call of `grouping`.
  record GroupingMask(List<Expression> keys) implements Part {}

  /// An expression that a subquery reads through its alias.
  record Named(Expression expression) implements Part {}

  Deferred(Scope input) {
    this(input, List.of());
  }

  Deferred(Scope input, List<Query.NamedWindow> windows) {
    this.input = input;
    this.windows = windows;
  }

  Scope input() {
    return input;
  }

  List<Query.NamedWindow> windows() {
    return windows;
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  boolean hasSubqueries() {
    return subqueries > 0;
  }

  /// Equal parts share a column.
  Column add(Part part, DataType type) {
    return columns.computeIfAbsent(part, _ -> append(part, type));
  }

  Column addSubquery(SubqueryPart subquery, String text, Location location) {
    List<Object> likeness =
        List.of(text, subquery.use(), subquery.operands(), subquery.source().captured());
    Column same = columns.get(likeness);
    if (same != null && matchesSubqueries && text.indexOf('?') < 0) {
      return same;
    }
    if (++subqueries > MAX_SUBQUERIES) {
      throw location.error(
          ErrorCode.LIMIT_EXCEEDED, "A SELECT has at most %d subqueries", MAX_SUBQUERIES);
    }
    Column column = append(subquery, subquery.type());
    columns.put(likeness, column);
    return column;
  }

  /// From now on, a subquery that is written as an earlier one was is that one, which GROUP BY and
  /// ORDER BY need in order to recognise what is selected.
  void matchSubqueries() {
    matchesSubqueries = true;
  }

  /// Null for anything but a column that stands for a part.
  @Nullable Part part(Expression expression) {
    return expression instanceof Column column && column.index() >= input.size()
        ? parts.get(column.index() - input.size())
        : null;
  }

  /// The parts of one kind, in order.
  <T extends Part> Map<Column, T> all(Class<T> kind) {
    Map<Column, T> found = new LinkedHashMap<>();
    for (Part part : parts) {
      if (kind.isInstance(part)) {
        found.put(requireNonNull(columns.get(part)), kind.cast(part));
      }
    }
    return found;
  }

  private Column append(Part part, DataType type) {
    parts.add(part);
    return new Column(input.size() + parts.size() - 1, type);
  }
}
