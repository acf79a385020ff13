package dev.sheaf.planner.logic;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.planner.plan.Plan;
import java.util.List;

/// Follows a column down to an operator's input, where dropping the rows that have some of its
/// values drops just the output rows that have them.
public final class Lineage {
  public static final int NONE = -1;

  private Lineage() {}

  /// The column's position in the input of a unary operator, or in each of a union's, or [#NONE].
  public static int below(Plan plan, int column) {
    return switch (plan) {
      case Plan.Filter _, Plan.Sort _, Plan.Union _ -> column;
      case Plan.Project project -> source(project.expressions().get(column));
      case Plan.Aggregate aggregate ->
          column < aggregate.keys().size() ? aggregate.keys().get(column) : NONE;
      case Plan.Window window -> window.partition().contains(column) ? column : NONE;
      case Plan.Unnest unnest -> column < unnest.input().types().size() ? column : NONE;
      case Plan.Expand(_, List<List<Expression>> projections) -> {
        Expression first = projections.getFirst().get(column);
        yield projections.stream().allMatch(each -> each.get(column).equals(first))
            ? source(first)
            : NONE;
      }
      case Plan.Limit _, Plan.TopN _, Plan.Phase _, Plan.Binary _, Plan.Leaf _ -> NONE;
    };
  }

  /// The position of the column whose physical values an expression has, or [#NONE].
  public static int source(Expression expression) {
    return switch (expression) {
      case Column column -> column.index();
      case Expression.Cast cast when Coercions.keepsValue(cast.input().type(), cast.type()) ->
          source(cast.input());
      default -> NONE;
    };
  }
}
