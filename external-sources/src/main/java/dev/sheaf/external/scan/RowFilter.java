package dev.sheaf.external.scan;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Faults;

/// Takes the bad rows out of a file's batches, and gives the others their final form. Used by one
/// thread.
interface RowFilter {
  /// The result may have no rows.
  ///
  /// @param faults has the rows that are known to be bad, and gets any further ones
  /// @param mostFaults how many are enough, after which the result does not matter
  Batch apply(Batch batch, Faults faults, int mostFaults);

  /// The bits of the rows from `from` up to `to` that have no fault.
  static long[] goodRows(int rows, int from, int to, Faults faults) {
    long[] mask = new long[Bits.words(rows)];
    Bits.setRange(mask, from, to);
    faults.byRow().subMap(from, to).keySet().forEach(row -> Bits.clear(mask, row));
    return mask;
  }

  final class Plain implements RowFilter {
    private final SelectedBatch selected;

    Plain(Workspace workspace) {
      this.selected = new SelectedBatch(workspace);
    }

    @Override
    public Batch apply(Batch batch, Faults faults, int mostFaults) {
      return faults.byRow().isEmpty()
          ? batch
          : selected.select(batch, goodRows(batch.rows(), 0, batch.rows(), faults));
    }
  }
}
