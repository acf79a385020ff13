package dev.sheaf.server.information;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Database;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.store.rowset.Part;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/// The tree that SHOW PROC walks, in which a step is an id or a name:
///
///     /dbs/DATABASE/TABLE/partitions/PARTITION/INDEX/TABLET/REPLICA/ROWSET/SEGMENT
///
/// Each node lists those below it, and a segment lists its columns.
final class ProcTree {
  private final Reports reports;
  private final Catalog catalog;
  private final Deque<String> steps = new ArrayDeque<>();

  ProcTree(Reports reports) {
    this.reports = reports;
    this.catalog = reports.here().catalog();
  }

  SystemTable<?> at(String path) {
    Splitter.on('/').trimResults().omitEmptyStrings().split(path).forEach(steps::add);
    return below("name", "dbs", this::databases);
  }

  private SystemTable<?> databases() {
    List<Database> databases = List.copyOf(catalog.databases().values());
    if (!steps.isEmpty()) {
      return tables(step("database", databases, Database::id, Database::name));
    }
    return Reports.listing("dbs", databases)
        .number("DbId", Database::id)
        .text("DbName", Database::name)
        .number("TableNum", database -> database.tableIds().size());
  }

  private SystemTable<?> tables(Database database) {
    List<TableState> tables = catalog.tablesOf(database).toList();
    if (!steps.isEmpty()) {
      TableState table = step("table", tables, TableState::id, each -> each.definition().name());
      return below("Nodes", "partitions", () -> partitions(table));
    }
    return Reports.listing("tables", tables)
        .number("TableId", TableState::id)
        .text("TableName", table -> table.definition().name())
        .number("IndexNum", _ -> 1)
        .text(
            "PartitionColumnName",
            table -> table.definition().namesOf(table.definition().partitioning().columnIds()))
        .number("PartitionNum", table -> table.table().partitions().list().size())
        .constant("State", "NORMAL")
        .constant("Type", "OLAP")
        .number("RowCount", table -> table.isOutline() ? null : Long.valueOf(table.rows()))
        .number("DataSize", table -> table.isOutline() ? null : Long.valueOf(table.bytes()));
  }

  /// A table's own rows are its one index, which has the table's id.
  private SystemTable<?> partitions(TableState table) {
    if (steps.isEmpty()) {
      return reports.partitions(table);
    }
    PartitionState partition =
        step(
            "partition",
            table.visiblePartitions().toList(),
            PartitionState::id,
            each -> each.partition().name());
    if (steps.isEmpty()) {
      return Reports.listing("indexes", List.of(table))
          .number("IndexId", TableState::id)
          .constant("IndexName", table.definition().name())
          .constant("State", "NORMAL");
    }
    var _ = step("index", List.of(table), TableState::id, each -> each.definition().name());
    List<Reports.Tablet> tablets = reports.tabletsOf(table, partition).toList();
    if (steps.isEmpty()) {
      return reports.tablets(tablets);
    }
    List<Reports.Tablet> replicas = List.of(step("tablet", tablets, Reports.Tablet::id, _ -> ""));
    if (steps.isEmpty()) {
      return reports.tablets(replicas);
    }
    Reports.Tablet replica = step("replica", replicas, Reports.Tablet::id, _ -> "rowsets");
    return rowsets(new TabletReports(reports.here(), replica));
  }

  private SystemTable<?> rowsets(TabletReports tablet) {
    if (steps.isEmpty()) {
      return tablet.rowsets();
    }
    TabletReports.RowsetRow rowset =
        step("rowset", tablet.rowsetRows(), TabletReports.RowsetRow::id, _ -> "");
    if (steps.isEmpty()) {
      return tablet.segments(rowset);
    }
    Part.Stored segment =
        step(
            "segment",
            rowset.segments(),
            part -> part.segment().id().ordinal(),
            TabletReports::nameOf);
    if (!steps.isEmpty()) {
      throw new SheafException(ErrorCode.NOT_FOUND, "There is nothing below a segment's columns");
    }
    return tablet.columns(segment);
  }

  /// A node with one child.
  private SystemTable<?> below(String header, String child, Supplier<SystemTable<?>> next) {
    if (steps.isEmpty()) {
      return Reports.listing(child, List.of(child)).constant(header, child);
    }
    var _ = step("node", List.of(child), _ -> 0, name -> name);
    return next.get();
  }

  private <T> T step(
      String what, List<T> children, ToLongFunction<T> id, Function<T, String> name) {
    String wanted = steps.remove();
    return Stream.concat(
            children.stream().filter(child -> wanted.equals(Long.toString(id.applyAsLong(child)))),
            children.stream().filter(child -> Names.same(wanted, name.apply(child))))
        .findFirst()
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.NOT_FOUND,
                    "The path has no %s %s%s"
                        .formatted(
                            what,
                            wanted,
                            Names.suggest(wanted, Lists.transform(children, name::apply)))));
  }
}
