package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/// A partition and its rows.
///
/// @param version 1 at first, and one more for each write
/// @param tablets by bucket, each tablet's rowsets in ascending order of versions
public record PartitionState(
    Partition partition, long version, long rows, PVector<PVector<Rowset>> tablets) {
  static PartitionState empty(Partition partition) {
    return new PartitionState(
        partition,
        1,
        0,
        TreePVector.from(Collections.nCopies(partition.buckets(), TreePVector.<Rowset>empty())));
  }

  public Stream<Rowset> rowsets() {
    return tablets.stream().flatMap(List::stream);
  }

  public Stream<SegmentInfo> segments() {
    return rowsets()
        .flatMap(
            rowset -> rowset instanceof Rowset.Stored stored ? stored.segments().stream() : null);
  }
}
