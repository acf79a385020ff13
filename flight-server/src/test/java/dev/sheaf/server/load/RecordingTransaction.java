package dev.sheaf.server.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.store.segment.SegmentId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/// A transaction that makes the partitions asked of it, and remembers what it is handed.
final class RecordingTransaction implements LoadTransaction {
  private static final AtomicLong IDS = new AtomicLong();

  Partitions partitions = new Partitions(List.of());
  boolean takesRows = true;
  int buckets;
  int files;
  LoadResult result;

  @Override
  public Partitions createPartitions(List<PartitionDefinition> wanted) {
    partitions =
        partitions.with(
            wanted.stream()
                .map(each -> new Partition(IDS.incrementAndGet(), each.withBuckets(buckets)))
                .toList());
    return partitions;
  }

  @Override
  public boolean admits(long bytes, long heldBytes) {
    return takesRows;
  }

  @Override
  public SegmentId nextSegmentId() {
    return new SegmentId(IDS.incrementAndGet(), files++);
  }

  @Override
  public void stage(LoadResult staged) {
    assertThat(result).isNull();
    result = staged;
  }

  Set<Tablet> tablets() {
    return Set.copyOf(Lists.transform(result.parts(), LoadResult.NewPart::tablet));
  }
}
