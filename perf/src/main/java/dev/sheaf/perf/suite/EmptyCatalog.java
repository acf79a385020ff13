package dev.sheaf.perf.suite;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.FileResolver;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.session.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Lets Sheaf's planner explain a statement that reads no table.
final class EmptyCatalog implements CatalogView {
  private static final String DATABASE = "suite";

  private EmptyCatalog() {}

  static DataType typeOfFirstColumn(String query) {
    return planner().describe(Planner.parse(query)).fields().getFirst().type();
  }

  static TableDefinition definitionOf(String createTable) {
    BoundStatement bound = planner().plan(Planner.parse(createTable), Parameters.NONE);
    return ((BoundStatement.CreateTable) bound).definition();
  }

  private static Planner planner() {
    FileResolver noFiles =
        _ -> {
          throw new IllegalArgumentException("There are no files to read");
        };
    return new Planner(
        new PlanningContext(
            new EmptyCatalog(), noFiles, "", DATABASE, Settings.DEFAULT, Instant.EPOCH, ""));
  }

  @Override
  public List<String> databaseNames() {
    return List.of(DATABASE);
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
