package dev.sheaf.server.catalog;

import com.google.common.collect.Maps;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/// Makes the copy of a catalog that descriptions of it are worked out from, for a user who may not
/// see it all.
record Sight(Catalog catalog, Rights rights) {
  Catalog visible() {
    Map<Long, TableState> tables = new HashMap<>();
    Map<String, Database> databases = new HashMap<>();
    catalog
        .databases()
        .forEach(
            (key, database) -> {
              if (rights.sees(Securable.of(database.name()))) {
                databases.put(key, visible(database, tables));
              }
            });
    PSortedMap<Long, Dropped> dropped =
        TreePMap.from(Maps.filterValues(catalog.dropped(), this::mayRead));
    return new Catalog(
        catalog.index(),
        catalog.time(),
        catalog.nextId(),
        TreePMap.from(databases),
        catalog.tables().plusAll(tables),
        dropped,
        catalog.histories(),
        catalog.writes(),
        catalog.freed(),
        catalog.labels(),
        catalog.outcomes(),
        catalog.bufferedBytes(),
        catalog.cluster(),
        catalog.access(),
        catalog.coverages());
  }

  /// @param outlines gets what stands for the tables that may be seen, but not read whole
  private Database visible(Database database, Map<Long, TableState> outlines) {
    Map<String, Long> tableIds = new HashMap<>();
    for (TableState table : catalog.tablesOf(database).toList()) {
      Securable name = Securable.of(table.table());
      if (rights.sees(name)) {
        tableIds.put(Names.key(name.relation()), table.id());
        if (!rights.holds(Privilege.SELECT, name)) {
          outlines.put(table.id(), outline(table, name));
        }
      }
    }
    Map<String, View> views =
        Maps.transformValues(
            Maps.filterValues(database.views(), view -> rights.sees(Securable.of(view))),
            this::outline);
    return new Database(
        database.id(),
        database.name(),
        TreePMap.from(tableIds),
        TreePMap.from(views),
        database.grants(),
        database.quota());
  }

  /// Partitions and statistics tell of the rows.
  private TableState outline(TableState table, Securable name) {
    TableDefinition whole = table.definition();
    List<ColumnDefinition> columns =
        whole.columns().stream().filter(each -> rights.sees(name.withColumn(each.name()))).toList();
    return TableState.outline(
        table.id(),
        name.database(),
        columns.size() == whole.columns().size()
            ? whole
            : TableDefinition.of(whole.name(), columns));
  }

  private View outline(View view) {
    Securable name = Securable.of(view);
    return new View(
        view.database(),
        view.name(),
        view.columns().stream()
            .filter(each -> rights.sees(name.withColumn(each.field().name())))
            .toList(),
        rights.holds(Privilege.ALTER, name) ? view.sql() : "",
        view.currentDatabase(),
        view.ansiQuotes(),
        view.comment(),
        view.ownerId(),
        view.materialization());
  }

  private boolean mayRead(Dropped dropped) {
    Securable container =
        catalog.databases().values().stream()
            .filter(
                each -> dropped instanceof Dropped.OfTable table && table.databaseId() == each.id())
            .map(each -> Securable.of(each.name()))
            .findFirst()
            .orElse(Securable.EVERYTHING);
    return rights.holds(Privilege.SELECT, container);
  }
}
