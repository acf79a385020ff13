package dev.sheaf.planner;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.FileResolver;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.planner.explain.Explain;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.session.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A database `main` that holds the tables that it is told to create, and no rows.
final class TestCatalog implements CatalogView {
  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, TableStatistics> statistics = new HashMap<>();
  private Settings settings = Settings.DEFAULT;

  Planner planner() {
    FileResolver files =
        _ -> {
          throw new SheafException(ErrorCode.NOT_FOUND, "No files");
        };
    return new Planner(
        new PlanningContext(this, files, "", "main", settings, Instant.EPOCH, "test"));
  }

  BoundStatement plan(String sql) {
    return planner().plan(Planner.parse(sql), Parameters.NONE);
  }

  void set(String assignments) {
    settings = ((BoundStatement.ChangeSettings) plan("SET " + assignments)).settings();
  }

  Table create(String sql) {
    BoundStatement.CreateTable create = (BoundStatement.CreateTable) plan(sql);
    List<Partition> partitions = new ArrayList<>();
    create
        .partitions()
        .forEach(
            each ->
                partitions.add(
                    new Partition(
                        partitions.size(),
                        each.withBuckets(create.definition().distribution().bucketsFor(0)))));
    Table table = new Table(1, "main", create.definition(), new Partitions(partitions));
    tables.put(Names.key(table.definition().name()), table);
    return table;
  }

  void describe(Table table, TableStatistics figures) {
    statistics.put(table.qualifiedName(), figures);
  }

  List<String> explain(String query) {
    QueryPlan plan = ((BoundStatement.Query) plan(query)).plan();
    return new Explain(plan)
        .lines(_ -> List.of()).stream().map(line -> line.replaceFirst("^[ +|]*", "")).toList();
  }

  @Override
  public List<String> databaseNames() {
    return List.of("main");
  }

  @Override
  public List<String> tableNames(String database) {
    return List.copyOf(tables.keySet());
  }

  @Override
  public Optional<Table> table(String database, String name) {
    return Optional.ofNullable(tables.get(Names.key(name)));
  }

  @Override
  public Optional<TableStatistics> statistics(Table table) {
    return Optional.ofNullable(statistics.get(table.qualifiedName()));
  }

  @Override
  public Table asOf(Table table, Instant time) {
    throw new UnsupportedOperationException();
  }

  @Override
  public ExternalTable report(Report report) {
    throw new UnsupportedOperationException();
  }
}
