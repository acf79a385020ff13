package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.CatalogView.PartitionStatistics;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/// All of a node's mutable state, as one immutable value. Versions share what did not change, so an
/// entry costs what it touches.
///
/// @param index the log entry that made this version
/// @param nextId the next id of a database, table, partition or write; none is ever reused
/// @param databases by [Names#key]
/// @param tables by id, including those that an open write has yet to publish
/// @param writes those that may still commit, by id
/// @param freed files that wait for deletion, by the index of the entry that freed them
/// @param bufferedBytes the memory that all unflushed rows take
public record Catalog(
    long index,
    long nextId,
    PSortedMap<String, Database> databases,
    PMap<Long, TableState> tables,
    PMap<Long, OpenWrite> writes,
    PSortedMap<Long, FreedFiles> freed,
    RecentOutcomes outcomes,
    long bufferedBytes) {

  public static final String MAIN_DATABASE = "main";

  /// The catalog of a new node.
  public static final Catalog INITIAL =
      new Catalog(
          -1,
          2,
          TreePMap.singleton(MAIN_DATABASE, Database.empty(1, MAIN_DATABASE)),
          HashTreePMap.empty(),
          HashTreePMap.empty(),
          TreePMap.empty(),
          RecentOutcomes.NONE,
          0);

  /// The version after an entry. This is deterministic and never fails: an entry that does not fit
  /// is refused, and one whose id is among the recent outcomes changes nothing.
  public Catalog apply(long entryIndex, Proposal proposal) {
    return Transition.apply(this, entryIndex, proposal);
  }

  public Optional<Database> database(String name) {
    return Optional.ofNullable(databases.get(Names.key(name)));
  }

  public Optional<TableState> tableState(long id) {
    return Optional.ofNullable(tables.get(id));
  }

  public List<String> databaseNames() {
    return databases.values().stream().map(Database::name).toList();
  }

  public List<String> tableNames(String database) {
    return tables(database).stream().map(table -> table.definition().name()).toList();
  }

  /// In order of name, or none if there is no such database.
  public List<Table> tables(String database) {
    return database(database).stream()
        .flatMap(found -> found.tableIds().values().stream())
        .map(id -> tableState(id).orElseThrow().table())
        .toList();
  }

  public Optional<Table> table(String database, String name) {
    return database(database)
        .map(found -> found.tableIds().get(Names.key(name)))
        .flatMap(this::tableState)
        .map(TableState::table);
  }

  public List<String> viewNames(String database) {
    return database(database).stream()
        .flatMap(found -> found.views().values().stream())
        .map(View::name)
        .toList();
  }

  public Optional<View> view(String database, String name) {
    return database(database).map(found -> found.views().get(Names.key(name)));
  }

  public PartitionStatistics statistics(Table table, Partition partition) {
    PartitionState state = tableState(table.id()).orElseThrow().partition(partition.id());
    return new PartitionStatistics(
        state.version(), state.rows(), state.segments().mapToLong(SegmentInfo::bytes).sum());
  }
}
