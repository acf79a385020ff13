package dev.sheaf.planner.view;

import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// The slices of a view that a query needs.
///
/// @param fresh the storage's partitions that hold the fresh ones
/// @param stale the driver's partitions for the others
record Slices(Table storage, List<Partition> fresh, List<Partition> stale, boolean hasRetractions) {

  /// @param wanted partitions of the driver
  /// @throws Mismatch if none is fresh
  static Slices of(StoredView view, ViewCatalog.Contents contents, List<Partition> wanted)
      throws Mismatch {
    boolean isWhole = view.driverId() == Materialization.Storage.NO_TABLE;
    List<Long> ids =
        new ArrayList<>(
            isWhole && contents.isFresh(ViewShape.WHOLE) ? List.of(ViewShape.WHOLE) : List.of());
    List<Partition> stale = new ArrayList<>();
    for (Partition partition : wanted) {
      if (contents.isFresh(partition.id())) {
        ids.add(partition.id());
      } else {
        stale.add(partition);
      }
    }
    if (ids.isEmpty()) {
      throw new Mismatch(
          () -> isWhole || !stale.isEmpty() ? "it is stale" : "the query reads no partition");
    }
    Collections.sort(ids);
    List<Partition> fresh = new ArrayList<>();
    boolean hasRetractions = false;
    for (long id : ids) {
      ViewShape.partitionOf(contents.storage(), id).ifPresent(fresh::add);
      hasRetractions |= contents.hasRetractions(id);
    }
    return new Slices(contents.storage(), fresh, stale, hasRetractions);
  }
}
