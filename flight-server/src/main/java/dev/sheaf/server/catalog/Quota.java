package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.Names;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/// The most that a database may hold, or what it does hold.
///
/// @param bytes of one replica of each tablet
public record Quota(long bytes, long replicas) {
  public static final Quota NONE = new Quota(Long.MAX_VALUE, Long.MAX_VALUE);

  /// The tables that count: also those of views, those in the recycle bin, and those that are being
  /// filled.
  static Set<Long> tableIds(
      Database database, Collection<Dropped> bin, Collection<OpenWrite> writes) {
    Set<Long> ids = new HashSet<>(database.tableIds().values());
    database.views().values().forEach(view -> view.storageId().ifPresent(ids::add));
    for (Dropped dropped : bin) {
      if (dropped instanceof Dropped.OfTable table && table.databaseId() == database.id()) {
        ids.add(table.tableId());
      }
    }
    for (OpenWrite write : writes) {
      if (write.placement() instanceof OpenWrite.Placement(long databaseId, _, _)
          && databaseId == database.id()) {
        ids.add(write.tableId());
      }
    }
    return ids;
  }

  public static Quota usedBy(Database database, Catalog catalog) {
    List<TableState> tables =
        tableIds(database, catalog.dropped().values(), catalog.writes().values()).stream()
            .map(id -> requireNonNull(catalog.tables().get(id)))
            .toList();
    return new Quota(
        tables.stream().mapToLong(TableState::bytes).sum(),
        tables.stream().mapToLong(table -> replicasOf(table, catalog.cluster())).sum());
  }

  static long replicasOf(TableState table, Cluster cluster) {
    return cluster.replicasPerTablet(table)
        * table.partitions().values().stream().mapToLong(each -> each.partition().buckets()).sum();
  }

  /// Refuses a change that has made a table larger, if that is too much for its database.
  static void check(CatalogDraft catalog, TableState before, TableChange change, TableState after)
      throws Refusal {
    Database database = catalog.databases.get(Names.key(after.table().database()));
    if (database == null || database.quota().equals(NONE)) {
      return;
    }
    switch (change) {
      case TableChange.Write _ ->
          require(catalog, database, before, after, TableState::bytes, false);
      case TableChange.AddPartitions _, TableChange.AddHidden _, TableChange.Redefine _ ->
          require(
              catalog, database, before, after, each -> replicasOf(each, catalog.cluster), true);
      default -> {}
    }
  }

  private static void require(
      CatalogDraft catalog,
      Database database,
      TableState before,
      TableState after,
      ToLongFunction<TableState> measure,
      boolean ofReplicas)
      throws Refusal {
    long most = ofReplicas ? database.quota().replicas : database.quota().bytes;
    if (most == Long.MAX_VALUE || measure.applyAsLong(after) <= measure.applyAsLong(before)) {
      return;
    }
    Set<Long> ids = tableIds(database, catalog.dropped.values(), catalog.writes.values());
    ids.add(after.id());
    long used =
        ids.stream().mapToLong(id -> measure.applyAsLong(requireNonNull(catalog.find(id)))).sum();
    if (used > most) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          ("Database %s would have %d %s, and its quota is %d; the statement had no effect."
                  + " What was dropped without FORCE still counts")
              .formatted(database.name(), used, ofReplicas ? "replicas" : "bytes", most));
    }
  }
}
