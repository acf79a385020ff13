package dev.sheaf.server.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/// A transaction that makes the partitions asked of it, and remembers what it is handed.
final class RecordingTransaction implements LoadTransaction {
  private static final AtomicLong IDS = new AtomicLong();

  Partitions partitions = new Partitions(List.of());
  boolean takesRows = true;
  int registrations;
  LoadResult result;

  @Override
  public Partitions createPartitions(List<PartitionDefinition> wanted) {
    partitions =
        partitions.with(
            wanted.stream().map(each -> new Partition(IDS.incrementAndGet(), each)).toList());
    return partitions;
  }

  @Override
  public boolean takeRows(Map<Tablet, Batch> tablets) {
    return takesRows;
  }

  @Override
  public long writeId() {
    registrations++;
    return IDS.incrementAndGet();
  }

  @Override
  public void stage(LoadResult staged) {
    assertThat(result).isNull();
    result = staged;
  }

  Map<Tablet, List<SegmentInfo>> segments() {
    return ((LoadResult.Segments) result).tablets();
  }
}
