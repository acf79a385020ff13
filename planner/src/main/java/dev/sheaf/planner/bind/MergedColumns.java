package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// The columns that USING or NATURAL compares, each pair of which then goes by one name.
///
/// @param pairs over the left's columns followed by the right's
record MergedColumns(List<Pair> pairs) {
  record Pair(Scope.Entry left, Scope.Entry right) {}

  static MergedColumns of(Query.Match match, Scope left, Scope right) {
    List<Name> names =
        switch (match) {
          case Query.EveryPair _, Query.On _ -> List.of();
          case Query.Using(List<Name> columns) -> columns;
          case Query.Natural(Location location) -> {
            Set<String> onRight = new HashSet<>();
            right.listed(List.of()).forEach(entry -> onRight.add(Names.key(entry.name())));
            yield left.listed(List.of()).stream()
                .filter(entry -> onRight.contains(Names.key(entry.name())))
                .map(entry -> new Name(entry.name(), null, location))
                .toList();
          }
        };
    Set<Pair> pairs = new LinkedHashSet<>();
    for (Name name : names) {
      if (!pairs.add(
          new Pair(entry(name, left, "left"), entry(name, right, "right").movedBy(left.size())))) {
        throw name.location()
            .error(ErrorCode.INVALID_STATEMENT, "Column %s is listed twice", name.text());
      }
    }
    return new MergedColumns(List.copyOf(pairs));
  }

  private static Scope.Entry entry(Name name, Scope side, String which) {
    return side.entry(List.of(name))
        .orElseThrow(
            () ->
                name.location()
                    .error(
                        ErrorCode.NOT_FOUND,
                        "The %s side of the join has no column %s%s",
                        which,
                        name.text(),
                        Names.suggest(name.text(), side.names())));
  }

  /// In an ASOF join, the last pair finds the latest right row that is not after the left one.
  Expression condition(boolean asOf) {
    List<Expression> tests = new ArrayList<>();
    for (Pair pair : pairs) {
      ComparisonOperator operator =
          asOf && tests.size() == pairs.size() - 1
              ? ComparisonOperator.GREATER_OR_EQUAL
              : ComparisonOperator.EQUAL;
      tests.add(Expressions.compare(operator, pair.left().column(), pair.right().column()));
    }
    return Expressions.and(tests);
  }

  /// The merged columns come first, with the values of the side that is sure to have them.
  Relation applyTo(Relation joined, JoinKind kind) {
    if (pairs.isEmpty()) {
      return joined;
    }
    List<DataType> types = new ArrayList<>(joined.scope().types());
    List<Expression> columns = Columns.between(0, types.size(), types);
    List<Scope.Entry> entries = new ArrayList<>();
    Set<Scope.Entry> merged = new HashSet<>();
    for (Pair pair : pairs) {
      Scope.Entry left = pair.left();
      Scope.Entry right = pair.right();
      Column column = kind == JoinKind.RIGHT ? right.column() : left.column();
      if (kind == JoinKind.FULL) {
        columns.add(Expressions.coalesce(List.of(left.column(), right.column())));
        column = new Column(types.size(), columns.getLast().type());
        types.add(column.type());
      }
      entries.add(new Scope.Entry(List.of(), left.name(), column));
      merged.addAll(List.of(left, right));
    }
    for (Scope.Entry entry : joined.scope().entries()) {
      entries.add(
          merged.contains(entry)
              ? new Scope.Entry(
                  entry.qualifier(), entry.name(), entry.column(), Scope.Visibility.QUALIFIED)
              : entry);
    }
    return new Relation(
        kind == JoinKind.FULL ? new Plan.Project(joined.plan(), columns) : joined.plan(),
        new Scope(entries, types));
  }
}
