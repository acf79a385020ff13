package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.view.ViewShape;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;

/// Lets go of what has been kept for long enough.
final class Expiry {
  private final CatalogDraft catalog;
  private boolean found;

  Expiry(CatalogDraft catalog) {
    this.catalog = catalog;
  }

  /// Returns whether there was anything.
  boolean run() {
    Labels labels = catalog.labels.withoutExpired(catalog.time);
    found = labels.order().size() < catalog.labels.order().size();
    catalog.labels = labels;
    catalog.dropped.forEach(this::purgeIfOld);
    catalog.tables().forEach(this::purgePartitions);
    new TreeMap<>(catalog.histories).forEach(this::shorten);
    new TreeMap<>(catalog.coverages).forEach(this::purgeSlices);
    return found;
  }

  private void purgeIfOld(long id, Dropped dropped) {
    if (isOld(dropped.time()) && catalog.dropped.containsKey(id)) {
      found = true;
      switch (dropped) {
        case Dropped.OfDatabase(Database database, _) -> catalog.purgeDatabase(database);
        case Dropped.OfTable _ -> catalog.purgeTable(id);
      }
    }
  }

  private void purgePartitions(TableState table) {
    List<Long> ids = List.copyOf(Maps.filterValues(table.dropped(), this::isOld).keySet());
    if (!ids.isEmpty()) {
      found = true;
      Refusal.never(() -> catalog.change(table, new TableChange.DropPartitions(ids, true)));
    }
  }

  /// Those of partitions that can no longer be recovered.
  private void purgeSlices(long storageId, Coverage coverage) {
    TableState driver = catalog.find(coverage.driverId());
    List<Long> gone =
        coverage.slices().keySet().stream()
            .filter(
                id ->
                    id != ViewShape.WHOLE
                        && (driver == null || !driver.partitions().containsKey(id)))
            .sorted()
            .toList();
    if (!gone.isEmpty()) {
      found = true;
      TableState storage = requireNonNull(catalog.find(storageId));
      List<Long> ids =
          gone.stream()
              .flatMap(slice -> ViewShape.partitionOf(storage.table(), slice).stream())
              .map(Partition::id)
              .toList();
      Refusal.never(() -> catalog.change(storage, new TableChange.DropPartitions(ids, true)));
      catalog.coverages = catalog.coverages.plus(storageId, coverage.without(gone));
    }
  }

  private void shorten(long tableId, TableHistory history) {
    TableState table = requireNonNull(catalog.find(tableId));
    Instant horizon = catalog.time.minus(table.definition().options().history());
    TableHistory left =
        history.since(
            horizon,
            table,
            era -> {
              found = true;
              catalog.free(era);
            });
    catalog.histories = catalog.histories.plus(tableId, left);
  }

  private boolean isOld(Instant droppedAt) {
    return droppedAt.plus(Dropped.LIFE).isBefore(catalog.time);
  }
}
