package dev.sheaf.planner.logic;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The classes of columns that some equalities make equal.
public final class EqualColumns {
  /// All the members of a class map to one list.
  private final Map<Integer, List<Column>> classes = new HashMap<>();

  /// Whether the condition says that two columns hold the same physical value, or both NULL.
  public static boolean isEquality(Expression condition) {
    return condition instanceof Comparison(ComparisonOperator operator, Column left, Column right)
        && (operator == ComparisonOperator.EQUAL || operator == ComparisonOperator.NULL_SAFE_EQUAL)
        && left.index() != right.index()
        && left.type().scale() == right.type().scale();
  }

  /// Ignores the conditions that are no such equalities.
  public EqualColumns(Collection<Expression> conditions) {
    for (Expression condition : conditions) {
      if (isEquality(condition) && condition instanceof Comparison(_, Column left, Column right)) {
        merge(classOf(left), classOf(right));
      }
    }
  }

  /// The columns that equal this one, itself included. The first stands for the class.
  public List<Column> classOf(Column column) {
    List<Column> members = classes.get(column.index());
    return members == null ? List.of(column) : members;
  }

  public boolean areEqual(int first, int second) {
    return first == second
        || (classes.containsKey(first) && Plans.isSame(classes.get(first), classes.get(second)));
  }

  /// The classes of two or more columns.
  public List<List<Column>> classes() {
    List<List<Column>> distinct = new ArrayList<>();
    classes.forEach(
        (position, members) -> {
          if (members.getFirst().index() == position) {
            distinct.add(members);
          }
        });
    return distinct;
  }

  private void merge(List<Column> first, List<Column> second) {
    if (first.getFirst().index() == second.getFirst().index()) {
      return;
    }
    List<Column> larger = first.size() >= second.size() ? first : second;
    List<Column> smaller = first.size() >= second.size() ? second : first;
    List<Column> merged =
        classes.computeIfAbsent(larger.getFirst().index(), _ -> new ArrayList<>(larger));
    merged.addAll(smaller);
    smaller.forEach(member -> classes.put(member.index(), merged));
  }
}
