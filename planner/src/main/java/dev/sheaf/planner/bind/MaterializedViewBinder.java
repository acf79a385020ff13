package dev.sheaf.planner.bind;

import com.google.common.collect.ImmutableSortedMap;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Materialization.Refresh;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableOptions;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.syntax.Statement;
import dev.sheaf.planner.syntax.TableClauses;
import dev.sheaf.planner.view.ViewShape;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Defines materialized views.
record MaterializedViewBinder(Environment environment) {
  private static final Set<String> OF_STORAGE =
      Set.of("compression", "replication_num", "replication_allocation");

  /// The peers' properties that only tune those engines.
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "enable_spill",
          "partition_refresh_number",
          "refresh_partition_num",
          "replicated_storage",
          "storage_medium");

  BoundStatement.CreateView create(Statement.CreateMaterializedView create) {
    BoundStatement.CreateView plain = new ViewBinder(environment).create(create.view());
    TableClauses clauses = create.clauses();
    TableDefinition columns = columnsOf(plain.view());
    List<Integer> order =
        new TableColumns(columns)
            .keyIds(clauses.sortKey().isEmpty() ? clauses.key() : clauses.sortKey());
    Statement.Refreshing refreshing = create.refreshing();
    ZoneId zone = environment.context().settings().timeZone();
    ViewShape shape =
        new ViewBinder(environment)
            .shapeOf(
                plain
                    .view()
                    .with(
                        new Materialization(
                            refreshing.refresh(),
                            "",
                            refreshing.every(),
                            zone,
                            order,
                            TableOptions.DEFAULT,
                            List.of(),
                            Materialization.Storage.NONE)));
    String table = refreshing.refresh() == Refresh.SYNC ? followed(plain.view(), shape) : "";
    TableOptions options =
        options(
            clauses.properties(),
            columns,
            shape.tables().isEmpty()
                ? TableOptions.DEFAULT
                : shape.tables().getFirst().definition().options());
    return new BoundStatement.CreateView(
        plain
            .view()
            .with(
                new Materialization(
                    refreshing.refresh(),
                    table,
                    refreshing.every(),
                    zone,
                    order,
                    options,
                    shape.sources(),
                    Materialization.Storage.NONE)),
        plain.ifPresent());
  }

  BoundStatement alter(Statement.AlterMaterializedView alter) {
    View view = environment.catalog().materializedView(alter.name());
    Statement.Refreshing refreshing = alter.refreshing();
    if (view.stored().isSynchronous() || refreshing.refresh() == Refresh.SYNC) {
      throw alter
          .name()
          .getLast()
          .location()
          .unsupported("changing a view to or from SYNC; drop it and create it again");
    }
    return new BoundStatement.CreateView(
        view.with(view.stored().with(refreshing.refresh(), refreshing.every())),
        Statement.IfPresent.ALTER);
  }

  /// What stands before AS in its definition.
  static String clausesOf(View view) {
    Materialization stored = view.stored();
    String order =
        stored.sortColumns().stream()
            .map(at -> Names.quote(view.fields().get(at).name()))
            .collect(Collectors.joining(", "));
    return "%s REFRESH %s PROPERTIES ('compression' = '%s', 'replication_num' = '%d')"
        .formatted(
            order.isEmpty() ? "" : " ORDER BY (" + order + ")",
            stored.refreshSql(),
            stored.options().compression(),
            stored.options().replicas());
  }

  /// It will slow that table's writes, which is why it needs a right to change the table.
  private String followed(View view, ViewShape shape) {
    if (!shape.canFollowWrites()
        || !Names.same(shape.tables().getFirst().database(), view.database())) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "A synchronous view filters, computes and groups the rows of one table of its own database; give this one REFRESH ASYNC or REFRESH MANUAL");
    }
    Table table = shape.tables().getFirst();
    environment.rights().require(Privilege.ALTER, Securable.of(table));
    return table.definition().name();
  }

  private static TableOptions options(
      List<TableClauses.Property> properties, TableDefinition columns, TableOptions ofTable) {
    List<TableClauses.Property> heeded =
        properties.stream()
            .filter(each -> !WITHOUT_EFFECT.contains(Names.key(each.key())))
            .toList();
    for (TableClauses.Property property : heeded) {
      if (!OF_STORAGE.contains(Names.key(property.key()))) {
        throw property
            .location()
            .unsupported("the property %s of a materialized view".formatted(property.key()));
      }
    }
    TableOptions inherited =
        new TableOptions(
            ofTable.compression(),
            ofTable.replicas(),
            "",
            false,
            Duration.ZERO,
            ImmutableSortedMap.of());
    return TableProperties.apply(
            heeded, columns.with(draft -> draft.options = inherited), /* isNew= */ true)
        .options();
  }

  private static TableDefinition columnsOf(View view) {
    List<ColumnDefinition> columns = new ArrayList<>();
    view.fields()
        .forEach(
            each ->
                columns.add(
                    new ColumnDefinition(
                        columns.size(), each.name(), each.type(), true, null, "")));
    return TableDefinition.of(view.name(), columns);
  }
}
