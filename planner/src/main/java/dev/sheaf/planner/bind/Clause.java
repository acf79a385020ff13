package dev.sheaf.planner.bind;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.syntax.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What names mean in one clause of a statement, and what may stand in it.
interface Clause {
  /// What an error calls it.
  String title();

  Optional<Expression> find(List<Name> reference);

  /// The names to suggest in place of an unknown one.
  List<String> names();

  /// Where its subqueries, aggregates and window functions go, or null if it takes none of them.
  @Nullable Deferred deferred();

  /// Whether it takes aggregates and window functions.
  default boolean seesGroups() {
    return false;
  }

  default boolean isLambdaParameter(List<Name> reference) {
    return false;
  }

  /// A clause that sees each row of a scope, such as WHERE.
  record OverRows(Deferred deferred, String title) implements Clause {
    @Override
    public Optional<Expression> find(List<Name> reference) {
      return deferred.input().find(reference).map(Expression.class::cast);
    }

    @Override
    public List<String> names() {
      return deferred.input().names();
    }
  }

  /// A clause in which no column of its own query can stand, so that double quotes make a string.
  record WithoutColumns(@Nullable Deferred deferred, String title) implements Clause {
    @Override
    public Optional<Expression> find(List<Name> reference) {
      return Optional.ofNullable(reference.size() == 1 ? reference.getFirst().asString() : null)
          .map(Expressions::literal);
    }

    @Override
    public List<String> names() {
      return List.of();
    }
  }

  /// The body of a lambda, whose `parameters`, by [Names#key], hide the names of `around`.
  record InLambda(Clause around, Map<String, Expression> parameters) implements Clause {
    @Override
    public String title() {
      return around.title();
    }

    @Override
    public Optional<Expression> find(List<Name> reference) {
      return parameter(reference).or(() -> around.find(reference));
    }

    @Override
    public List<String> names() {
      return Stream.concat(parameters.keySet().stream(), around.names().stream()).toList();
    }

    @Override
    public @Nullable Deferred deferred() {
      return around.deferred();
    }

    @Override
    public boolean seesGroups() {
      return around.seesGroups();
    }

    @Override
    public boolean isLambdaParameter(List<Name> reference) {
      return parameter(reference).isPresent() || around.isLambdaParameter(reference);
    }

    private Optional<Expression> parameter(List<Name> reference) {
      return Optional.ofNullable(
          reference.size() == 1 ? parameters.get(Names.key(reference.getFirst().text())) : null);
    }
  }
}
