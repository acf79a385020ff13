package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.join.Nearest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// Takes the condition of an ASOF join apart into its keys and its one inequality.
final class AsOfJoins {
  private AsOfJoins() {}

  static Plan plan(JoinKind kind, Relation left, Relation right, Expression condition) {
    int leftWidth = left.scope().size();
    List<Expression> lefts = Columns.between(0, leftWidth, left.scope().types());
    List<Expression> rights = Columns.between(0, right.scope().size(), right.scope().types());
    List<JoinKey> keys = new ArrayList<>();
    List<Nearest> inequalities = new ArrayList<>();
    for (Expression part : Expressions.conjuncts(condition)) {
      Comparison test = leftFirst(part, leftWidth);
      switch (test.operator()) {
        case EQUAL -> keys.add(new JoinKey(lefts.size(), rights.size(), false));
        case NULL_SAFE_EQUAL -> keys.add(new JoinKey(lefts.size(), rights.size(), true));
        case NOT_EQUAL -> throw malformed();
        default -> inequalities.add(new Nearest(lefts.size(), test.operator(), rights.size()));
      }
      DataType type = Expressions.commonType(test.children());
      lefts.add(Expressions.cast(test.left(), type));
      rights.add(
          Expressions.cast(test.right(), type)
              .replaceColumns(column -> new Column(column.index() - leftWidth, column.type())));
    }
    if (inequalities.size() != 1) {
      throw malformed();
    }
    List<Expression> output = Columns.between(0, leftWidth, left.scope().types());
    for (int position = 0; position < right.scope().size(); position++) {
      output.add(new Column(lefts.size() + position, right.scope().types().get(position)));
    }
    return new Plan.Project(
        new Plan.AsOfJoin(
            kind,
            new Plan.Project(left.plan(), lefts),
            new Plan.Project(right.plan(), rights),
            keys,
            inequalities.getFirst()),
        output);
  }

  private static Comparison leftFirst(Expression part, int leftWidth) {
    if (part instanceof Comparison test) {
      for (Comparison form :
          List.of(
              test,
              new Comparison(
                  test.operator().mirrored(),
                  /* left= */ test.right(),
                  /* right= */ test.left()))) {
        int leftEnd = form.left().columns().length();
        if (leftEnd > 0
            && leftEnd <= leftWidth
            && form.right().columns().nextSetBit(0) >= leftWidth) {
          return form;
        }
      }
    }
    throw malformed();
  }

  private static SheafException malformed() {
    return new SheafException(
        ErrorCode.INVALID_STATEMENT,
        "An ASOF join compares its left side with its right by any number of = and exactly one of <, <=, > and >=");
  }
}
