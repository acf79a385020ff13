package dev.sheaf.planner.bind;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// A join whose ON has a subquery, which no join operator can run. Instead, each row of the side
/// that is kept runs a query that filters the other side.
final class DependentJoin {
  private final Environment environment;
  private final Relation left;
  private final Relation right;
  private final Scope both;

  DependentJoin(Environment environment, Relation left, Relation right) {
    this.environment = environment;
    this.left = left;
    this.right = right;
    this.both = left.scope().followedBy(right.scope());
  }

  /// An inner, left, semi or anti join with a `right` that reads the row of `left`.
  static Plan apply(int id, JoinKind kind, Relation left, Plan right, Expression condition) {
    if (kind.outputsRight()) {
      return new Plan.Apply(id, kind, left.plan(), right, condition);
    }
    int width = left.scope().size();
    Expression matched =
        Expressions.compare(
            ComparisonOperator.NULL_SAFE_EQUAL, new Column(width, DataType.BOOLEAN), Literal.TRUE);
    return new Plan.Project(
        new Plan.Filter(
            new Plan.Apply(id, JoinKind.LEFT_MARK, left.plan(), right, condition),
            kind == JoinKind.LEFT_SEMI ? matched : Expressions.not(matched)),
        Columns.between(0, width, left.scope().types()));
  }

  /// `id` is that by which the right side reads the left, if it does.
  Plan on(JoinKind kind, int id, Term condition) {
    return switch (kind) {
      case RIGHT_SEMI -> keeping(false, JoinKind.LEFT_SEMI, id, condition);
      case RIGHT_ANTI -> keeping(false, JoinKind.LEFT_ANTI, id, condition);
      case RIGHT ->
          afterLeftColumns(
              keeping(false, JoinKind.LEFT, id, condition),
              column -> new Column(right.scope().size() + column.index(), column.type()));
      case FULL -> {
        Plan unmatched = on(JoinKind.RIGHT_ANTI, environment.expansion().newId(), condition);
        yield new Plan.Union(
            List.of(
                on(JoinKind.LEFT, id, condition),
                afterLeftColumns(unmatched, column -> new Literal(Value.NULL, column.type()))));
      }
      default -> keeping(true, kind, id, condition);
    };
  }

  /// Puts a value for each column of the left side before the right's, with which `rows` start.
  private Plan afterLeftColumns(Plan rows, Function<Column, Expression> leftValue) {
    List<Expression> columns = new ArrayList<>();
    for (int position = 0; position < left.scope().size(); position++) {
      columns.add(leftValue.apply(left.scope().column(position)));
    }
    columns.addAll(Columns.between(0, right.scope().size(), right.scope().types()));
    return new Plan.Project(rows, columns);
  }

  private Plan keeping(boolean keepsLeft, JoinKind kind, int id, Term condition) {
    Relation filtered = keepsLeft ? right : left;
    Deferred deferred = new Deferred(filtered.scope());
    Stage stage = new Stage(environment, deferred, filtered.plan());
    stage.filter(
        new TermBinder(environment, new OfOneSide(deferred, keepsLeft, id)).condition(condition),
        condition.location());
    return apply(id, kind, keepsLeft ? left : right, stage.inputColumns(), Literal.TRUE);
  }

  /// Has the names of both sides, and reads those of the kept side from outside.
  private final class OfOneSide implements Clause {
    private final Deferred deferred;
    private final boolean keepsLeft;
    private final int id;

    OfOneSide(Deferred deferred, boolean keepsLeft, int id) {
      this.deferred = deferred;
      this.keepsLeft = keepsLeft;
      this.id = id;
    }

    @Override
    public String title() {
      return "ON";
    }

    @Override
    public Optional<Expression> find(List<Name> reference) {
      return both.find(reference)
          .map(
              column -> {
                boolean isLeft = column.index() < left.scope().size();
                int index = column.index() - (isLeft ? 0 : left.scope().size());
                return isLeft == keepsLeft
                    ? new Expression.Outer(id, index, column.type())
                    : new Column(index, column.type());
              });
    }

    @Override
    public List<String> names() {
      return both.names();
    }

    @Override
    public Deferred deferred() {
      return deferred;
    }
  }
}
