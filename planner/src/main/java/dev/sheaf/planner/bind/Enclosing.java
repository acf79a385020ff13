package dev.sheaf.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Term;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A clause as a subquery or a lateral table in it sees it: through the [Plan.Apply] between them.
final class Enclosing {
  private final Environment environment;
  private final Clause clause;
  private final int applyId;
  private final Set<Column> captured = new LinkedHashSet<>();
  private int reads;

  Enclosing(Environment environment, Clause clause) {
    this.environment = environment;
    this.clause = clause;
    this.applyId = environment.expansion().newId();
  }

  static Enclosing ofRows(Environment environment, Scope rows) {
    return new Enclosing(environment, new Clause.OverRows(new Deferred(rows), "FROM"));
  }

  /// What is bound in this environment may read the clause.
  Environment inside() {
    return environment.within(this);
  }

  @Nullable Enclosing next() {
    return environment.enclosing();
  }

  int applyId() {
    return applyId;
  }

  /// The clause's columns that have been read from inside.
  Set<Column> captured() {
    return captured;
  }

  /// Grows whenever something inside reads this query or one around it.
  int reads() {
    return reads;
  }

  void countRead() {
    reads++;
  }

  boolean sees(List<Name> reference) {
    Enclosing next = next();
    return clause.find(reference).isPresent() || (next != null && next.sees(reference));
  }

  Optional<Expression> find(List<Name> reference) {
    if (clause.isLambdaParameter(reference)) {
      throw TermBinder.lambdaParameterIn("A subquery", reference.getFirst());
    }
    Enclosing next = next();
    Optional<Expression> found =
        clause
            .find(reference)
            .map(this::capture)
            .or(() -> next == null ? Optional.empty() : next.find(reference));
    found.ifPresent(_ -> countRead());
    return found;
  }

  /// Binds a term as if it stood in the clause itself.
  Expression bind(Term term) {
    countRead();
    return capture(new TermBinder(environment, clause).bind(term));
  }

  private Expression capture(Expression value) {
    if (value instanceof Expression.Literal || value instanceof Expression.Outer) {
      return value;
    }
    Column column =
        value instanceof Column plain
            ? plain
            : requireNonNull(clause.deferred()).add(new Deferred.Named(value), value.type());
    captured.add(column);
    return new Expression.Outer(applyId, column.index(), column.type());
  }
}
