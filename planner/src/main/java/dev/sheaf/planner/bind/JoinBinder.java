package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.Optional;

/// Binds one join, given the rows on its left.
final class JoinBinder {
  private static final int MAX_COLUMNS = 4 * TableDefinition.MAX_COLUMNS;

  private final Environment environment;
  private final Query.Join join;
  private final JoinKind kind;

  JoinBinder(Environment environment, Query.Join join) {
    this.environment = environment;
    this.join = join;
    this.kind = join.kind();
  }

  Relation bind(Relation left, FromBinder from) {
    Optional<Generator> generator = Generator.of(join.right());
    if (generator.isPresent() && appendsRows()) {
      return filtered(generator.get().appendTo(left, kind == JoinKind.LEFT, environment));
    }
    Enclosing leftRow = Enclosing.ofRows(environment, left.scope());
    Relation right =
        from.bind(join.right(), isLateral(join.right()) ? leftRow.inside() : environment);
    return bind(left, leftRow, right);
  }

  /// For a right side that is already bound.
  Relation bind(Relation left, Relation right) {
    return bind(left, Enclosing.ofRows(environment, left.scope()), right);
  }

  private Relation bind(Relation left, Enclosing leftRow, Relation right) {
    if (left.scope().size() + right.scope().size() > MAX_COLUMNS) {
      throw join.location()
          .error(ErrorCode.LIMIT_EXCEEDED, "A join has at most %d columns", MAX_COLUMNS);
    }
    boolean lateral = !leftRow.captured().isEmpty();
    if (lateral && (join.asOf() || kind.keepsUnmatchedRight() || !kind.outputsLeft())) {
      throw invalid("The right side of a RIGHT, FULL or ASOF join cannot read its left side");
    }
    Scope both = left.scope().followedBy(right.scope());
    MergedColumns merged = MergedColumns.of(join.match(), left.scope(), right.scope());
    Plan plan;
    if (join.match() instanceof Query.On(Term on) && hasSubquery(on)) {
      if (join.asOf()) {
        throw invalid("The condition of an ASOF join cannot have a subquery");
      }
      if (kind == JoinKind.INNER) {
        Plan pairs = pair(lateral, leftRow.applyId(), left, right, Literal.TRUE);
        return filtered(new Relation(pairs, both));
      }
      plan = new DependentJoin(environment, left, right).on(kind, leftRow.applyId(), on);
    } else {
      Expression condition =
          join.match() instanceof Query.On(Term on)
              ? new TermBinder(environment, new Clause.OverRows(new Deferred(both), "ON"))
                  .condition(on)
              : join.location().blame(() -> merged.condition(join.asOf()));
      plan =
          join.asOf()
              ? join.location().blame(() -> AsOfJoins.plan(kind, left, right, condition))
              : pair(lateral, leftRow.applyId(), left, right, condition);
    }
    if (!kind.outputsLeft() || !kind.outputsRight()) {
      return new Relation(plan, kind.outputsLeft() ? left.scope() : right.scope());
    }
    return merged.applyTo(new Relation(plan, both), kind);
  }

  private Plan pair(boolean lateral, int id, Relation left, Relation right, Expression condition) {
    return lateral
        ? DependentJoin.apply(id, kind, left, right.plan(), condition)
        : new Plan.Join(kind, left.plan(), right.plan(), condition);
  }

  /// Whether a generator's rows can be made straight from the left's, with no join.
  private boolean appendsRows() {
    return !join.asOf()
        && switch (join.match()) {
          case Query.EveryPair _ -> true;
          case Query.On(Term on) -> kind == JoinKind.INNER || (kind == JoinKind.LEFT && isTrue(on));
          case Query.Using _, Query.Natural _ -> false;
        };
  }

  private Relation filtered(Relation pairs) {
    if (!(join.match() instanceof Query.On(Term on))) {
      return pairs;
    }
    Deferred deferred = new Deferred(pairs.scope());
    Stage stage = new Stage(environment, deferred, pairs.plan());
    TermBinder binder = new TermBinder(environment, new Clause.OverRows(deferred, "ON"));
    stage.filter(binder.condition(on), on.location());
    return new Relation(stage.inputColumns(), pairs.scope());
  }

  private static boolean isTrue(Term term) {
    return term.form() instanceof Term.Constant(Literal literal) && literal.equals(Literal.TRUE);
  }

  private static boolean hasSubquery(Term term) {
    return term.anyMatch(part -> part.form() instanceof Term.Subquery);
  }

  private static boolean isLateral(Query.Relation relation) {
    return switch (relation) {
      case Query.Lateral _, Query.TableFunction _ -> true;
      case Query.TableName _, Query.Subquery _ -> false;
      case Query.Aliased aliased -> isLateral(aliased.relation());
      case Query.Joins joins ->
          isLateral(joins.first())
              || joins.steps().stream().anyMatch(step -> isLateral(step.right()));
    };
  }

  private SheafException invalid(String message) {
    return join.location().error(ErrorCode.INVALID_STATEMENT, "%s", message);
  }
}
