package dev.sheaf.planner.syntax;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// One statement, which may be planned many times, on any thread.
public record ParsedStatement(Statement statement, int parameterCount) {
  /// Whether it only writes columns of a table function's rows to a table, and so reads every value
  /// of them before it has any effect.
  public boolean copiesTableFunction() {
    Query query =
        statement instanceof Statement.Insert insert
            ? insert.query()
            : statement instanceof Statement.CreateTable create ? create.query() : null;
    return query != null
        && query.limit() == null
        && query.body() instanceof Query.Select select
        && select.from() instanceof Query.TableFunction
        && Stream.of(select.where(), select.groupBy(), select.having(), select.qualify())
            .allMatch(Objects::isNull)
        && query.order().isEmpty()
        && select.items().stream()
            .allMatch(
                item ->
                    !(item instanceof Query.SingleColumn column)
                        || column.term().form() instanceof Term.Reference);
  }

  /// Whether it is `INSERT … VALUES (?, ?, …)`, whose rows are just those of its parameters.
  public boolean insertsParameters() {
    return statement instanceof Statement.Insert insert
        && !insert.query().sortsOrLimits()
        && insert.query().body() instanceof Query.Values(List<List<Term>> rows)
        && rows.size() == 1
        && rows.getFirst().size() == parameterCount
        && rows.getFirst().stream().allMatch(cell -> cell.form() instanceof Term.Parameter);
  }

  /// Whether it may read or write many rows, and so waits its turn in its workload group.
  public boolean isWork() {
    return switch (statement) {
      case Statement.Select _,
          Statement.Insert _,
          Statement.Change _,
          Statement.Export _,
          Statement.AlterTable _,
          Statement.Backup _,
          Statement.Restore _,
          Statement.CreateMaterializedView _,
          Statement.RefreshView _ ->
          true;
      case Statement.CreateTable create -> create.query() != null;
      case Statement.Explain explain -> explain.analyze();
      default -> false;
    };
  }

  /// False for those that must work on a node that is cut off from its cluster.
  public boolean needsLatestCatalog() {
    return !(statement instanceof Statement.Assign
        || (statement instanceof Statement.ShowReport show
            && (show.subject() == Statement.Subject.BACKENDS
                || show.subject() == Statement.Subject.FRONTENDS)));
  }
}
