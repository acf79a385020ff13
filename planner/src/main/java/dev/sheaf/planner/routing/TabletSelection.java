package dev.sheaf.planner.routing;

import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.planner.catalog.Partition;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The tablets that a scan has to read.
///
/// @param partitions in the order of their keys
/// @param bucketHashes the hashes that a wanted row's bucket columns may have, or null for any
public record TabletSelection(
    List<Partition> partitions, long @Nullable [] bucketHashes, Readers readers) {
  public TabletSelection(List<Partition> partitions, long @Nullable [] bucketHashes) {
    this(partitions, bucketHashes, Readers.COORDINATOR);
  }

  /// The buckets to read in one of the selected partitions.
  public BitSet buckets(Partition partition) {
    BitSet buckets = new BitSet();
    if (bucketHashes == null) {
      buckets.set(0, partition.buckets());
    } else {
      for (long hash : bucketHashes) {
        buckets.set(Hashes.bucketOf(hash, partition.buckets()));
      }
    }
    return buckets;
  }
}
