package dev.sheaf.planner.decorrelate;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.Optional;
import java.util.function.Function;

/// Replaces every [Plan.Apply] with joins.
///
/// It works from the top down. An apply's right input is freed of the outer row by an [Unnester],
/// which leaves the applies inside it reading only their own left inputs; they come next.
public final class Decorrelator {
  private int lastId;

  private Decorrelator(int lastId) {
    this.lastId = lastId;
  }

  public static Plan apply(Plan plan) {
    return Subplans.anyMatch(plan, node -> node instanceof Plan.Apply)
        ? new Decorrelator(Subplans.greatestId(plan)).lower(EarlyFilters.apply(plan))
        : plan;
  }

  private Plan lower(Plan plan) {
    return switch (plan) {
      case Plan.Filter(Plan.Apply apply, Expression condition) ->
          new Plan.Filter(lower(apply, requiresMark(condition, apply)), condition);
      case Plan.Apply apply -> lower(apply, /* nullIsFalse= */ false);
      default -> Plans.mapInputs(plan, this::lower);
    };
  }

  private Plan lower(Plan.Apply apply, boolean nullIsFalse) {
    Optional<Plan> stable = VolatileOperands.computeOnce(apply);
    if (stable.isPresent()) {
      return lower(stable.get());
    }
    int width = apply.left().types().size();
    Shared left = new Shared(lower(apply.left()), this::nextId);
    Unnester unnester = new Unnester(new OuterValues(apply.id(), left), this::nextId);
    Function<Plan, Correlated> unnest =
        right -> {
          Correlated rows = unnester.unnest(right);
          return rows.withPlan(lower(rows.plan()));
        };
    Expression condition = Outers.onRight(apply.condition(), width, apply.id());
    if (apply.kind() == JoinKind.LEFT_MARK) {
      MarkJoins marks = new MarkJoins(left, unnest, this::nextId);
      return left.define(marks.mark(apply.right(), condition, nullIsFalse));
    }
    Plan right = Subplans.filter(apply.right(), Expressions.conjuncts(condition));
    boolean isSingle = apply.kind() == JoinKind.SINGLE;
    JoinKind kind = isSingle && Subplans.hasAtMostOneRow(right) ? JoinKind.LEFT : apply.kind();
    Correlated rows = unnest.apply(right);
    return left.define(RowJoins.attach(kind, left.lastRead(), rows));
  }

  /// Whether a filter drops the rows whose mark is NULL along with those whose mark is FALSE.
  private static boolean requiresMark(Expression filter, Plan.Apply apply) {
    return Expressions.conjuncts(filter)
        .contains(new Column(apply.left().types().size(), DataType.BOOLEAN));
  }

  private int nextId() {
    return ++lastId;
  }
}
