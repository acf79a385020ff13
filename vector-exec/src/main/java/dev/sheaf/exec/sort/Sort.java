package dev.sheaf.exec.sort;

import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// ORDER BY on all cores, of any size. Each thread sorts its rows into runs, and a later pipeline
/// merges the runs in parallel.
public final class Sort {
  private Sort() {}

  /// Ends `input`, and continues with a window of its rows in order. Ties come in any order.
  public static Flow add(
      Flow input,
      List<DataType> types,
      List<SortKey> keys,
      RowWindow window,
      Workspace workspace,
      Profile profile) {
    Runs runs = new Runs(types, keys, window.end(), new Spill(workspace, profile));
    Pipeline sorted = runs.fill(input, runs, profile);
    return input.graph().from(new RunMerger(runs, window), profile, sorted);
  }
}
