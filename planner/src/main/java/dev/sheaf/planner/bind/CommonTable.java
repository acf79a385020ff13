package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A name that WITH has given to a query.
///
/// @param rows null where a recursive query may not read itself
/// @param dependsOn the enclosing query on which the rows depend, if they do on any
/// @param earlier the one that was defined before
record CommonTable(
    Name name,
    @Nullable Relation rows,
    @Nullable Enclosing dependsOn,
    @Nullable CommonTable earlier) {

  /// The environment of what follows a WITH.
  static Environment define(Query.With with, Environment around) {
    Environment environment = around;
    Set<String> taken = new HashSet<>();
    for (Query.NamedQuery named : with.queries()) {
      Name name = named.name();
      if (!taken.add(Names.key(name.text()))) {
        throw name.location()
            .error(ErrorCode.INVALID_STATEMENT, "WITH defines %s twice", name.text());
      }
      Enclosing enclosing = environment.enclosing();
      int readsBefore = enclosing == null ? 0 : enclosing.reads();
      Relation rows =
          with.recursive()
              ? new RecursionBinder(environment, named).bind()
              : new QueryBinder(environment).bind(named.query(), name.location());
      // One that reads an enclosing query is run anew wherever it is used.
      boolean correlated = enclosing != null && enclosing.reads() != readsBefore;
      Plan plan = correlated ? rows.plan() : environment.expansion().define(rows);
      environment =
          environment.with(
              new CommonTable(
                  name,
                  new Relation(plan, rows.scope().renamed(name, named.columns())),
                  correlated ? enclosing : null,
                  environment.commonTable()));
    }
    return environment;
  }

  static Optional<Relation> find(Name name, Environment environment) {
    CommonTable table = environment.commonTable();
    while (table != null && !table.name.is(name.text())) {
      table = table.earlier;
    }
    return table == null ? Optional.empty() : Optional.of(table.read(name, environment));
  }

  private Relation read(Name reference, Environment environment) {
    if (rows == null) {
      throw reference
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "%s can read itself only after the last UNION of its query, which takes no ORDER BY or LIMIT",
              name.text());
    }
    // Every query from here out to the one that the rows depend on now depends on that too.
    for (Enclosing query = environment.enclosing();
        dependsOn != null && query != null;
        query = query == dependsOn ? null : query.next()) {
      query.countRead();
    }
    return rows;
  }
}
