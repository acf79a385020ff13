package dev.sheaf.perf.suite;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.FileResolver;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.session.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Asks Sheaf's planner for the type of a query that reads no table.
final class ResultTypes implements CatalogView {
  private ResultTypes() {}

  static DataType ofFirstColumn(String sql) {
    FileResolver noFiles =
        _ -> {
          throw new IllegalArgumentException("The query reads files: " + sql);
        };
    PlanningContext context =
        new PlanningContext(new ResultTypes(), noFiles, "", Settings.DEFAULT, Instant.EPOCH, "");
    return new Planner(context).describe(Planner.parse(sql)).fields().getFirst().type();
  }

  @Override
  public List<String> databaseNames() {
    return List.of();
  }

  @Override
  public List<String> tableNames(String database) {
    return List.of();
  }

  @Override
  public Optional<Table> table(String database, String name) {
    return Optional.empty();
  }

  @Override
  public Table asOf(Table table, Instant time) {
    throw new IllegalArgumentException("There is no table " + table.qualifiedName());
  }

  @Override
  public ExternalTable report(Report report) {
    throw new IllegalArgumentException("There is nothing to report on");
  }
}
