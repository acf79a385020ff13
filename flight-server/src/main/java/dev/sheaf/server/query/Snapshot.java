package dev.sheaf.server.query;

import com.google.common.base.Preconditions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import java.util.List;
import java.util.UUID;

/// The stored rows of one pinned version of the catalog, against which a plan was made. Whoever
/// pins it keeps its files and buffers until the statement has ended.
public interface Snapshot {
  /// A part, and where it is.
  ///
  /// @param holders the nodes that have its segment: none for buffered rows, or outside a cluster
  record Located(Part part, int bucket, List<UUID> holders) {}

  TabletSchema schema(Table table);

  /// The parts that may have rows of the selected tablets.
  List<Located> located(Table table, TabletSelection tablets);

  /// The rows of those parts, deleted ones too.
  default long storedRows(Table table, TabletSelection tablets) {
    long rows = 0;
    for (Located each : located(table, tablets)) {
      rows += each.part().rows();
    }
    return rows;
  }

  /// The same parts, whole.
  ///
  /// @param numbered whether the ids of their rows will be read
  default List<PartRange> parts(Table table, TabletSelection tablets, boolean numbered) {
    Preconditions.checkArgument(!numbered, "Only a write reads the ids of rows");
    return located(table, tablets).stream().map(each -> PartRange.of(each.part(), 0)).toList();
  }
}
