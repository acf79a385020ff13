package dev.sheaf.planner.view;

import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.logic.EqualColumns;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Outlines;
import dev.sheaf.planner.plan.Plan;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// What a view stores and what it demands of rows, in the form in which queries are held against
/// it: of the columns that its joins make equal, one stands for all.
final class ViewTerms {
  private final List<Expression> equalities;
  private final EqualColumns equal;
  private final List<Expression> conditions;
  private final Map<Expression, Expression> values = new LinkedHashMap<>();
  private final Map<Measure, Expression> measures = new HashMap<>();
  private final BitSet mentioned;
  private final int[] restricted;
  private final List<Plan> outlines;

  ViewTerms(ViewLayout layout) {
    Block rows = layout.rows();
    this.equalities = rows.conditions().stream().filter(ViewTerms::isEquality).toList();
    this.equal = new EqualColumns(equalities);
    this.conditions =
        rows.conditions().stream().filter(each -> !isEquality(each)).map(this::canonical).toList();
    this.outlines = rows.leaves().stream().map(Outlines::of).toList();
    this.mentioned = rows.read();
    this.restricted =
        conditions.stream()
            .filter(each -> equalities.isEmpty())
            .map(Expression::columns)
            .filter(read -> read.cardinality() == 1)
            .mapToInt(read -> read.nextSetBit(0))
            .toArray();
    int position = 0;
    for (Expression value : layout.values()) {
      values.put(canonical(value), new Column(Block.index(0, position++), value.type()));
    }
    for (Measure measure : layout.measures()) {
      Column stored = new Column(Block.index(0, position++), measure.type());
      measures.put(measure.map(this::canonical), stored);
      mentioned.or(Columns.readBy(measure.guardedArguments()));
      if (measure.function() == AggregateFunction.BITMAP_AGG) {
        // A negative value would have failed it.
        List<Measure> halves = measure.map(this::canonical).halves();
        measures.putIfAbsent(halves.getFirst(), stored);
        measures.putIfAbsent(halves.getLast(), new Expression.Literal(Value.NULL, stored.type()));
      }
    }
    for (int leaf = 0; leaf < rows.leaves().size(); leaf++) {
      if (rows.leaves().get(leaf) instanceof Plan.Scan scan) {
        for (int id : scan.table().definition().partitioning().columnIds()) {
          mentioned.set(Block.index(leaf, id));
        }
      }
    }
  }

  /// Whether either column can stand for the other wherever the condition holds.
  static boolean isEquality(Expression condition) {
    return condition
            instanceof Expression.Comparison(ComparisonOperator operator, Column left, Column right)
        && operator == ComparisonOperator.EQUAL
        && left.index() != right.index()
        && left.type().equals(right.type())
        && !ViewLayout.hasFloats(left.type());
  }

  /// Whether these classes make the columns of an equality one.
  static boolean joins(EqualColumns classes, Expression equality) {
    return equality instanceof Expression.Comparison(_, Column left, Column right)
        && classes.areEqual(left.index(), right.index());
  }

  Expression canonical(Expression expression) {
    return equalities.isEmpty()
        ? expression
        : expression.replaceColumns(column -> equal.classOf(column).getFirst());
  }

  List<Expression> equalities() {
    return equalities;
  }

  boolean ensures(Expression equality) {
    return isEquality(equality) && joins(equal, equality);
  }

  /// All but the equalities.
  List<Expression> conditions() {
    return conditions;
  }

  /// Each with the stored column that has it, as a column of a block's first leaf.
  Map<Expression, Expression> values() {
    return values;
  }

  Map<Measure, Expression> measures() {
    return measures;
  }

  /// False if no query that reads this column can be answered.
  boolean mentions(int column) {
    return mentioned.get(column);
  }

  /// Some columns on which a query must have conditions, since the view has.
  int[] restricted() {
    return restricted;
  }

  Plan outlineOf(int leaf) {
    return outlines.get(leaf);
  }
}
