package dev.sheaf.server.query;

import dev.sheaf.store.scan.MemoryRows;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;

/// What a tablet holds in one [Snapshot].
public record TabletRows(List<SegmentInfo> segments, List<? extends MemoryRows> unflushed) {
  long count() {
    return segments.stream().mapToLong(SegmentInfo::rows).sum()
        + unflushed.stream().mapToLong(MemoryRows::rows).sum();
  }
}
