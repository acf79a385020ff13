package dev.sheaf.exec.window;

import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Window functions on all cores, over partitions of any size.
///
/// The rows are sorted by partition and order. The merge's morsels are cut between partitions where
/// that is possible, and each is evaluated as it is merged. A partition that fills several morsels
/// is merged first, into memory or to disk, so that threads can then evaluate its parts side by
/// side.
public final class Window {
  private Window() {}

  /// Ends `input`, and continues with its columns and then one for each call, in no promised order.
  public static Flow add(
      Flow input,
      List<DataType> types,
      List<Integer> partition,
      List<SortKey> order,
      List<WindowCall> calls,
      @Nullable PartitionLimit limit,
      Workspace workspace,
      Profile profile) {
    DistinctPasses passes = new DistinctPasses(input, types, partition, order, workspace, profile);
    WindowSpec spec = passes.prepareFor(calls);
    return WindowSource.add(passes.rows(), spec, limit, workspace, profile, profile);
  }
}
