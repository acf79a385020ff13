package dev.sheaf.server.load;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.rowset.RowSets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/// Takes the ids of the rows that an UPDATE, DELETE or MERGE replaces, and passes on the rows that
/// it writes. Its input is as [WriteKind.Change] describes.
public final class RowDeletions implements Operator {
  private final Workspace workspace;
  private final List<RowSets> byThread = new ArrayList<>();
  private final LongAdder named = new LongAdder();
  private final LongAdder inserted = new LongAdder();

  /// What the statement named.
  ///
  /// @param inserted the rows that took the place of none
  public record Result(RowSets deleted, boolean hadRepeats, long inserted) {}

  public RowDeletions(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public Instance open() {
    RowSets deleted = new RowSets();
    byThread.add(deleted);
    VectorBuffer flat = workspace.newVectorBuffer();
    SelectedBatch selected = new SelectedBatch(workspace);
    long[] mask = new long[Bits.words(Batch.MAX_ROWS)];
    return input -> {
      int rows = input.rows();
      int width = input.columnCount() - 2;
      IntegerVector ids = (IntegerVector) flat.flatten(input.column(width));
      int absent = 0;
      for (int row = 0; row < rows; row++) {
        if (ids.isNull(row)) {
          absent++;
        } else {
          deleted.add(ids.getLong(row));
        }
      }
      named.add(rows - absent);
      inserted.add(absent);
      IntegerVector writes = (IntegerVector) flat.flatten(input.column(width + 1));
      Bits.fill(mask, rows, false);
      for (int row = 0; row < rows; row++) {
        mask[row >>> 6] |= writes.getLong(row) << row;
      }
      Batch written = selected.select(input, mask);
      return new Step.NeedsInput(new LazyBatch(written.rows(), width, written::column));
    };
  }

  /// Once the pipeline has finished.
  public Result result() {
    RowSets all = new RowSets();
    byThread.forEach(all::addAll);
    return new Result(all, all.count() < named.sum(), inserted.sum());
  }
}
