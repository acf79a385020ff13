package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.store.segment.SegmentInfo;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/// A partition and its rows.
///
/// @param version 1 at first, and one more for each write
/// @param revision grows with every change that takes the partition's lock, and so tells whether
///   rows and keys are still where they were seen
/// @param changedAt the time of the latest version
/// @param firstTabletId that of its [TabletId#STRAYS]; its buckets have the ids that follow
/// @param tablets the strays and then each bucket, with its rowsets in the order of their versions
public record PartitionState(
    Partition partition,
    long version,
    long revision,
    Instant changedAt,
    long rows,
    long firstTabletId,
    PVector<List<Rowset>> tablets) {
  static PVector<List<Rowset>> emptyTablets(Partition partition) {
    return TreePVector.from(Collections.nCopies(partition.buckets() + 1, List.<Rowset>of()));
  }

  public long id() {
    return partition.id();
  }

  public List<Rowset> rowsets(int bucket) {
    return tablets.get(bucket - TabletId.STRAYS);
  }

  /// The strays first.
  public List<TabletId> tabletIds() {
    return IntStream.range(TabletId.STRAYS, partition.buckets())
        .mapToObj(bucket -> new TabletId(id(), bucket))
        .toList();
  }

  /// What users know a tablet by.
  public long numberOf(int bucket) {
    return firstTabletId + bucket - TabletId.STRAYS;
  }

  public Stream<Rowset> rowsets() {
    return tablets.stream().flatMap(List::stream);
  }

  public Stream<SegmentInfo> segments() {
    return rowsets().flatMap(Rowset::segments);
  }

  /// Of its segments and its buffered rows.
  public long bytes() {
    return rowsets().mapToLong(Rowset::bytes).sum();
  }
}
