package dev.sheaf.server.catalog;

import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.stream.Stream;

/// Files that no version of the catalog names from some entry on.
///
/// @param others those that were in no rowset, or whose whole table is gone
/// @param writeIds writes that ended without a commit, all of whose files are free
public record FreedFiles(List<StaleRowset> rowsets, List<SegmentId> others, List<Long> writeIds) {
  public Stream<SegmentId> segments() {
    Stream<SegmentInfo> stale = rowsets.stream().flatMap(rowset -> rowset.segments().stream());
    return Stream.concat(stale.map(SegmentInfo::id), others.stream());
  }
}
