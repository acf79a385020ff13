package dev.sheaf.server.load;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.routing.Router;
import dev.sheaf.planner.routing.Routing;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// Deals out rows of one partition among its buckets.
public final class Redistribution {
  private Redistribution() {}

  /// By bucket, the positions of the rows that belong there. They start with the table's columns.
  public static Map<Integer, int[]> of(
      Batch rows, TableDefinition table, Partition partition, Workspace workspace) {
    TableDefinition whole = table.with(draft -> draft.partitioning = new PartitionScheme.Single());
    Partitions only = new Partitions(List.of(partition));
    Router router = new Router(whole, workspace);
    Map<Integer, IntStream.Builder> positions = new TreeMap<>();
    for (int from = 0; from < rows.rows(); from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, rows.rows() - from);
      Routing routing = router.route(new SlicedBatch(rows, from, count), only);
      for (int row = 0; row < count; row++) {
        int tablet =
            routing instanceof Routing.Scattered(int[] tablets)
                ? tablets[row]
                : ((Routing.Together) routing).tablet();
        positions
            .computeIfAbsent(router.tablet(tablet).bucket(), _ -> IntStream.builder())
            .add(from + row);
      }
    }
    return ImmutableMap.copyOf(Maps.transformValues(positions, each -> each.build().toArray()));
  }
}
