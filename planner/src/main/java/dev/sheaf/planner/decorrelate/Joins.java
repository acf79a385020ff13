package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Outer;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/// Other forms of the joins inside a correlated subquery.
final class Joins {
  private Joins() {}

  /// The keys and the condition together.
  static Expression wholeCondition(Plan.Join join) {
    List<Expression> left = Columns.of(join.left());
    List<Expression> right = Subplans.shift(Columns.of(join.right()), left.size());
    List<Expression> conjuncts = new ArrayList<>();
    for (JoinKey key : join.keys()) {
      conjuncts.add(
          new Comparison(
              key.nullSafe() ? ComparisonOperator.NULL_SAFE_EQUAL : ComparisonOperator.EQUAL,
              left.get(key.left()),
              right.get(key.right())));
    }
    conjuncts.add(join.condition());
    return Expressions.and(conjuncts);
  }

  /// A join that treats each row of one side by itself is a subquery of that side.
  static Plan asApply(Plan.Join join, int id) {
    Expression condition = wholeCondition(join);
    int width = join.left().types().size();
    Plan matches = new Plan.Filter(join.right(), Outers.onRight(condition, width, id));
    return switch (join.kind()) {
      case INNER, LEFT, SINGLE, LEFT_MARK ->
          new Plan.Apply(id, join.kind(), join.left(), matches, Literal.TRUE);
      case IN_MARK -> new Plan.Apply(id, JoinKind.LEFT_MARK, join.left(), join.right(), condition);
      case LEFT_SEMI, LEFT_ANTI -> {
        Plan marked = new Plan.Apply(id, JoinKind.LEFT_MARK, join.left(), matches, Literal.TRUE);
        Expression mark = new Column(width, DataType.BOOLEAN);
        Expression kept = join.kind() == JoinKind.LEFT_SEMI ? mark : Expressions.not(mark);
        yield new Plan.Project(new Plan.Filter(marked, kept), Columns.of(join.left()));
      }
      case RIGHT -> {
        Plan swapped = asApply(swap(join, JoinKind.LEFT), id);
        List<Expression> columns = Columns.of(swapped);
        Collections.rotate(columns, width);
        yield new Plan.Project(swapped, columns);
      }
      case RIGHT_SEMI -> asApply(swap(join, JoinKind.LEFT_SEMI), id);
      case RIGHT_ANTI -> asApply(swap(join, JoinKind.LEFT_ANTI), id);
      case RIGHT_MARK -> asApply(swap(join, JoinKind.LEFT_MARK), id);
      case FULL -> throw new IllegalArgumentException("A full join keeps both sides");
    };
  }

  /// A full or ASOF join over inputs that end in labels, the values of `outers`. Rows pair only
  /// under one label, which ends the output.
  static Plan withinLabels(Plan.Binary join, Plan left, Plan right, List<Outer> outers) {
    int labels = outers.size();
    int leftWidth = left.types().size() - labels;
    int rightWidth = right.types().size() - labels;
    List<JoinKey> sameLabel =
        IntStream.range(0, labels)
            .mapToObj(at -> new JoinKey(leftWidth + at, rightWidth + at, /* nullSafe= */ true))
            .toList();
    Plan joined;
    if (join instanceof Plan.AsOfJoin asOf) {
      List<JoinKey> keys = Subplans.concat(asOf.keys(), sameLabel);
      joined = new Plan.AsOfJoin(asOf.kind(), left, right, keys, asOf.nearest());
    } else {
      Expression own =
          wholeCondition((Plan.Join) join)
              .replaceColumns(
                  each -> each.index() < leftWidth ? each : Columns.shift(each, labels));
      Expression condition = Outers.toColumns(own, outers, leftWidth);
      Plan.Join keyed = new Plan.Join(JoinKind.FULL, left, right, sameLabel, condition, List.of());
      joined = new Plan.Join(JoinKind.FULL, left, right, wholeCondition(keyed));
    }
    List<Expression> columns = Columns.of(joined);
    int rightLabels = columns.size() - labels;
    List<Expression> outputs = new ArrayList<>(columns.subList(0, leftWidth));
    outputs.addAll(columns.subList(leftWidth + labels, rightLabels));
    for (int at = 0; at < labels; at++) {
      outputs.add(
          Expressions.coalesce(
              List.of(columns.get(leftWidth + at), columns.get(rightLabels + at))));
    }
    return new Plan.Project(joined, outputs);
  }

  private static Plan.Join swap(Plan.Join join, JoinKind kind) {
    int leftWidth = join.left().types().size();
    int rightWidth = join.right().types().size();
    Expression condition =
        wholeCondition(join)
            .replaceColumns(
                column ->
                    Columns.shift(column, column.index() < leftWidth ? rightWidth : -leftWidth));
    return new Plan.Join(kind, join.right(), join.left(), condition);
  }
}
