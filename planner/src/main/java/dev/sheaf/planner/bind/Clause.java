package dev.sheaf.planner.bind;

import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Term;
import java.util.List;
import java.util.Optional;

/// What names and aggregates mean in one clause of a statement.
interface Clause {
  Optional<Expression> find(List<Name> reference);

  /// The names to suggest in place of an unknown one.
  List<String> names();

  Expression aggregate(AggregateFunction function, Term call);

  /// A clause that sees each row of a scope, such as WHERE.
  record OverRows(Scope scope, String title) implements Clause {
    @Override
    public Optional<Expression> find(List<Name> reference) {
      return scope.find(reference).map(Expression.class::cast);
    }

    @Override
    public List<String> names() {
      return scope.names();
    }

    @Override
    public Expression aggregate(AggregateFunction function, Term call) {
      throw misplaced(function, call, title);
    }
  }

  /// A clause in which no column can stand, so that double quotes make a string.
  record WithoutColumns(String title) implements Clause {
    @Override
    public Optional<Expression> find(List<Name> reference) {
      return Optional.ofNullable(reference.size() == 1 ? reference.getFirst().asString() : null)
          .map(Expressions::literal);
    }

    @Override
    public List<String> names() {
      return List.of();
    }

    @Override
    public Expression aggregate(AggregateFunction function, Term call) {
      throw misplaced(function, call, title);
    }
  }

  private static SheafException misplaced(AggregateFunction function, Term call, String title) {
    return call.location()
        .error(
            ErrorCode.INVALID_STATEMENT,
            "The aggregate %s cannot be used in %s",
            function.sqlName(),
            title);
  }
}
