package dev.sheaf.exec.sort;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Pipeline;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// ORDER BY with LIMIT. Each thread keeps its best rows, and the last of any full set is a
/// threshold for them all, and for the scan: most rows cost one comparison of their first key.
public final class TopN implements Sink {
  /// Past this, keeping the best rows again and again costs more than sorting them all once.
  private static final int MAX_KEPT_ROWS = 1 << 20;

  private final List<DataType> types;
  private final List<SortKey> keys;
  private final int keptRows;
  private final Threshold threshold;
  private final Runs runs;
  private final Workspace workspace;

  private TopN(
      List<DataType> types,
      List<SortKey> keys,
      RowWindow window,
      @Nullable RuntimeFilter firstKeyFilter,
      Spill spill) {
    this.types = types;
    this.keys = keys;
    this.keptRows = (int) Math.max(1, window.end());
    this.threshold = new Threshold(keys, firstKeyFilter);
    this.runs = new Runs(types, keys, keptRows, spill);
    this.workspace = spill.workspace();
  }

  /// Ends `input`, and continues with a window of its rows in order. Ties come in any order.
  ///
  /// @param firstKeyFilter is narrowed to the values of the first key that could still matter
  public static Flow add(
      Flow input,
      List<DataType> types,
      List<SortKey> keys,
      RowWindow window,
      @Nullable RuntimeFilter firstKeyFilter,
      Workspace workspace,
      Profile profile) {
    checkArgument(!keys.isEmpty());
    if (window.end() > MAX_KEPT_ROWS) {
      return Sort.add(input, types, keys, window, workspace, profile);
    }
    TopN top = new TopN(types, keys, window, firstKeyFilter, new Spill(workspace, profile));
    Pipeline sorted = top.runs.fill(input, top, profile);
    return input.graph().from(new RunMerger(top.runs, window), profile, sorted);
  }

  @Override
  public Writer open() {
    return new BestRows();
  }

  private final class BestRows implements Writer {
    private final ThresholdFilter filter = new ThresholdFilter(types, keys, threshold, workspace);
    private final SelectedBatch bestOfBatch = new SelectedBatch(workspace);
    private final ColumnsBuilder kept = new ColumnsBuilder(types, workspace);
    private final RowSorter sorter = new RowSorter(keys, workspace);
    private int trimAt = keptRows;

    @Override
    public Push push(Batch batch) {
      Batch survivors = filter.filter(batch);
      if (survivors.rows() > 0) {
        kept.append(survivors.rows() > keptRows ? bestOf(survivors) : survivors);
      }
      if (kept.rows() > 0 && kept.heldBytes() >= runs.workBytes()) {
        // The best rows are too large to keep, so this thread starts afresh.
        finishRun();
      } else if (kept.rows() >= trimAt) {
        MemoryRun best = trim();
        kept.reset();
        kept.append(best.rows());
        best.release();
        // The slack spreads the cost of a trim over many rows.
        trimAt = keptRows + keptRows / 2 + 1;
      }
      runs.spillIfDue();
      return Push.NEEDS_INPUT;
    }

    @Override
    public void finish() {
      finishRun();
      sorter.release();
    }

    private void finishRun() {
      runs.add(trim());
      kept.release();
    }

    /// Chooses by the keys alone, so that other columns are read only for rows that are kept.
    private Batch bestOf(Batch batch) {
      int[] order = sorter.sort(batch, keptRows);
      long[] mask = new long[Bits.words(batch.rows())];
      for (int i = 0; i < keptRows; i++) {
        Bits.set(mask, order == null ? i : order[i]);
      }
      return bestOfBatch.select(batch, mask);
    }

    private MemoryRun trim() {
      MemoryRun best = MemoryRun.of(kept.build(), keptRows, sorter, workspace);
      if (best.length() == keptRows) {
        threshold.offer(best);
      }
      return best;
    }
  }
}
