package dev.sheaf.exec.sort;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;

/// Merges the morsels of a [MergePlan], one at a time, on one thread.
///
/// A morsel is merged by sorting its pieces again. They fit the cache, where a radix sort does less
/// for each row than a tournament between many runs.
public final class MorselMerger {
  private final MergePlan plan;
  private final List<SortedRun> runs;
  private final List<SortKey> keys;
  private final Buffer loaded;
  private final ColumnsBuilder copied;
  private final SortedBatch sorted;

  /// Pieces of runs in memory, which need no copy if they are alone or are skipped.
  private final List<Batch> uncopied = new ArrayList<>();

  private long rowsBefore;
  private int rows;

  MorselMerger(
      MergePlan plan,
      List<SortedRun> runs,
      List<DataType> types,
      List<SortKey> keys,
      Workspace workspace) {
    this.plan = plan;
    this.runs = runs;
    this.keys = keys;
    this.loaded = workspace.newBuffer();
    this.copied = new ColumnsBuilder(types, workspace);
    this.sorted = new SortedBatch(keys, workspace);
  }

  /// Finds a morsel's pieces, and returns the number of their rows, which may be zero.
  public int collect(int morsel) {
    copied.reset();
    uncopied.clear();
    rowsBefore = 0;
    rows = 0;
    for (int run = 0; run < runs.size(); run++) {
      collect(morsel, run);
    }
    return rows;
  }

  /// The rows in all morsels before the collected one.
  long rowsBefore() {
    return rowsBefore;
  }

  /// The collected rows in order, in flat vectors that are valid until the next morsel.
  public Batch merge() {
    if (copied.rows() == 0 && uncopied.size() == 1) {
      return uncopied.getFirst();
    }
    copyPieces();
    return sorted.sort(copied.build());
  }

  private void collect(int morsel, int index) {
    SortedRun run = runs.get(index);
    int first = Math.max(0, firstBlockFrom(morsel, index) - 1);
    int last = firstBlockFrom(morsel + 1, index) - 1;
    for (int block = first; block <= last; block++) {
      Batch batch = run.block(block, loaded);
      long start = run.startOf(block);
      int from = block == first ? firstRowFrom(morsel, batch, index, start) : 0;
      int to = block == last ? firstRowFrom(morsel + 1, batch, index, start) : batch.rows();
      rowsBefore += block == first ? start + from : 0;
      rows += to - from;
      if (from < to) {
        uncopied.add(new SlicedBatch(batch, from, to - from));
        if (run instanceof SpilledRun) {
          copyPieces();
        }
      }
    }
  }

  private void copyPieces() {
    uncopied.forEach(copied::append);
    uncopied.clear();
  }

  private int firstBlockFrom(int morsel, int index) {
    SortedRun run = runs.get(index);
    return BinarySearch.first(
        0,
        run.blocks(),
        block -> plan.isFrom(morsel, run.fences(), block, index, run.startOf(block)));
  }

  private int firstRowFrom(int morsel, Batch block, int run, long start) {
    List<FlatVector> blockKeys = SortKey.columnsOf(keys, block);
    return BinarySearch.first(
        0, block.rows(), row -> plan.isFrom(morsel, blockKeys, row, run, start + row));
  }
}
