package dev.sheaf.server.query;

import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import java.util.List;

/// The stored rows of one pinned version of the catalog, against which a plan was made. Whoever
/// pins it keeps its files and buffers until the statement has ended.
public interface Snapshot {
  TabletSchema schema(Table table);

  /// The parts that may have rows of the selected tablets.
  ///
  /// @param numbered whether the ids of their rows will be read
  List<PartRange> parts(Table table, TabletSelection tablets, boolean numbered);
}
