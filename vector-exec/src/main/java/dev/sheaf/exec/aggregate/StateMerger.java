package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;

/// One thread's way to add the [StateColumns] of a batch to its groups.
final class StateMerger {
  private final StateColumns columns;
  private final Accumulators layout;
  private final SpilledStates reader;
  private final Kernels kernels;
  private final Buffer inOrder;
  private final Buffer repeated;

  /// @param layout those of the calls that made the states
  StateMerger(StateColumns columns, Accumulators layout, Workspace workspace) {
    this.columns = columns;
    this.layout = layout;
    this.reader = new SpilledStates(columns.first(), layout, workspace);
    this.kernels = workspace.kernels();
    this.inOrder = workspace.newBuffer();
    this.repeated = workspace.newBuffer();
  }

  /// @param groups one for each row, or a single one for them all
  void merge(Batch batch, Accumulators accumulators, States into, Groups groups) {
    int rows = batch.rows();
    Groups targets = groups;
    if (groups.count() < rows) {
      targets = Groups.reserve(repeated, rows);
      kernels.move().fill(groups.get(0), rows, targets.address(), Integer.BYTES);
    }
    accumulators.mergeSome(
        columns.calls(),
        into,
        targets,
        layout,
        reader.read(batch, into.blobs()),
        Groups.consecutive(inOrder, 0, rows));
  }
}
