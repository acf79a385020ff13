package dev.sheaf.server.upkeep;

import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.store.rowset.Part;
import java.util.List;

/// Neighbouring rowsets of one tablet, to be written again as one.
record Job(TabletId tablet, List<Rowset> rowsets) {
  List<Part> parts() {
    return rowsets.stream().flatMap(rowset -> rowset.parts().stream()).toList();
  }

  long bytes() {
    return rowsets.stream().mapToLong(Rowset::bytes).sum();
  }
}
