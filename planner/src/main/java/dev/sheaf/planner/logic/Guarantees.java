package dev.sheaf.planner.logic;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Side;
import java.util.BitSet;
import java.util.List;

/// What is certain of a plan's rows whatever the tables hold. Statistics prove nothing, since a
/// plan may run on a later version of the data than it was made for.
public final class Guarantees {
  private Guarantees() {}

  /// Whether no two rows agree on all these columns, where NULL agrees with NULL.
  public static boolean isUnique(Plan plan, BitSet columns) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size() <= 1;
      case Plan.Series _ -> columns.get(0);
      case Plan.Scan scan -> {
        List<Integer> key = scan.table().definition().key().uniqueColumnIds();
        yield !key.isEmpty()
            && columns.stream()
                .filter(position -> position < scan.outputs().size())
                .mapToObj(position -> scan.outputs().get(position).columnId())
                .toList()
                .containsAll(key);
      }
      case Plan.Aggregate aggregate -> columns.nextClearBit(0) >= aggregate.keys().size();
      case Plan.Limit limit when limit.count() <= 1 -> true;
      case Plan.Filter _, Plan.Sort _, Plan.TopN _, Plan.Limit _, Plan.Window _ ->
          isUnique(plan.inputs().getFirst(), columns);
      case Plan.Project(Plan input, List<Expression> expressions) -> {
        BitSet sources = new BitSet();
        for (int position = 0; position < expressions.size(); position++) {
          if (columns.get(position) && expressions.get(position) instanceof Column source) {
            sources.set(source.index());
          }
        }
        yield isUnique(input, sources);
      }
      case Plan.Join join when !join.kind().outputsLeft() -> isUnique(join.right(), columns);
      case Plan.Join join ->
          !Side.LEFT.isPadded(join.kind())
              && (!join.kind().outputsRight()
                  || join.kind() == JoinKind.SINGLE
                  || matchesAtMostOne(join, Side.RIGHT))
              && isUnique(join.left(), columns);
      case Plan.With with -> isUnique(with.right(), columns);
      default -> false;
    };
  }

  /// Whether a row of the other side is paired with at most one of this side.
  public static boolean matchesAtMostOne(Plan.Join join, Side side) {
    return isUnique(side.of(join), new JoinLayout(join).equatedColumns(side));
  }

  public static boolean hasOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size() == 1;
      case Plan.Aggregate aggregate -> aggregate.keys().isEmpty();
      case Plan.Project project -> hasOneRow(project.input());
      default -> false;
    };
  }

  public static boolean isNeverNull(Plan plan, Expression expression) {
    return switch (expression) {
      case Column column -> isNeverNull(plan, column.index());
      case Literal literal -> !literal.value().isNull();
      case Expression.Cast cast ->
          !cast.orNull()
              && Coercions.keepsValue(cast.input().type(), cast.type())
              && isNeverNull(plan, cast.input());
      default -> false;
    };
  }

  public static boolean isNeverNull(Plan plan, int column) {
    return switch (plan) {
      case Plan.Scan scan ->
          scan.outputs().get(column).role() == ScanOutput.Role.VALUES
              && !scan.table()
                  .definition()
                  .column(scan.outputs().get(column).columnId())
                  .nullable();
      case Plan.Values values -> values.rows().stream().noneMatch(row -> row.get(column).isNull());
      case Plan.Series _ -> true;
      case Plan.Filter(Plan input, Expression condition) ->
          Conditions.rejectsNulls(condition, Columns.positions(column, column + 1))
              || isNeverNull(input, column);
      case Plan.Project(Plan input, List<Expression> expressions) ->
          isNeverNull(input, expressions.get(column));
      case Plan.Aggregate aggregate ->
          column < aggregate.keys().size()
              && isNeverNull(aggregate.input(), aggregate.keys().get(column));
      case Plan.Sort _, Plan.TopN _, Plan.Limit _ -> isNeverNull(plan.inputs().getFirst(), column);
      case Plan.Union union -> union.inputs().stream().allMatch(each -> isNeverNull(each, column));
      case Plan.Join join -> isNeverNullAfter(join, column);
      case Plan.With with -> isNeverNull(with.right(), column);
      default -> false;
    };
  }

  private static boolean isNeverNullAfter(Plan.Join join, int column) {
    JoinLayout layout = new JoinLayout(join);
    if (column == layout.mark()) {
      return join.kind() != JoinKind.IN_MARK;
    }
    int position = layout.outputStart() + column;
    Side side = layout.sideOf(position);
    if (side.isPadded(join.kind())) {
      return false;
    }
    BitSet nulls = Columns.positions(position, position + 1);
    return (!side.matters(join.kind())
            && layout.conjuncts().stream().anyMatch(each -> Conditions.rejectsNulls(each, nulls)))
        || isNeverNull(side.of(join), position - layout.start(side));
  }
}
