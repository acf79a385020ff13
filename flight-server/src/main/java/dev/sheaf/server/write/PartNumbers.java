package dev.sheaf.server.write;

import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The numbers by which one statement's row ids know a table's parts. A tablet's parts stay as they
/// were when it was first asked about. Safe for many threads.
public final class PartNumbers {
  private final List<Place> places = new ArrayList<>();
  private final Map<TabletId, List<PartRange>> byTablet = new HashMap<>();
  private final Map<Long, Long> revisions = new HashMap<>();

  /// Where a part is, as a [TableChange.Deletion] names it.
  record Place(TabletId tablet, long rowsetId, int position, Part part) {}

  public synchronized List<PartRange> of(TableState table, TabletId tablet) {
    List<PartRange> known = byTablet.get(tablet);
    if (known != null) {
      return known;
    }
    revisions.putIfAbsent(tablet.partitionId(), table.partition(tablet.partitionId()).revision());
    List<PartRange> ranges = new ArrayList<>();
    for (Rowset rowset : table.rowsets(tablet)) {
      for (int position = 0; position < rowset.parts().size(); position++) {
        Part part = rowset.parts().get(position);
        ranges.add(PartRange.of(part, add(new Place(tablet, rowset.id(), position, part))));
      }
    }
    byTablet.put(tablet, ranges);
    return ranges;
  }

  /// Each number is above those before.
  synchronized int add(Place place) {
    places.add(place);
    return places.size() - 1;
  }

  synchronized Place place(int number) {
    return places.get(number);
  }

  /// By partition, as it was when its parts were numbered.
  synchronized Map<Long, Long> revisions() {
    return Map.copyOf(revisions);
  }
}
