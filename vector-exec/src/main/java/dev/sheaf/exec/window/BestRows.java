package dev.sheaf.exec.window;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.Runs;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.stream.IntStream;

/// Drops most of the rows that a [PartitionLimit] rules out, before they are sorted. One thread
/// keeps the best rows of each partition, and the last of a full set is a threshold for later ones,
/// which are then read only as far as their keys.
final class BestRows implements Sink.Writer {
  private static final int LEAST_TRIMMED_ROWS = 1 << 12;
  private static final int MOST_KEPT_ROWS = 1 << 17;

  private final WindowSpec spec;
  private final PartitionLimit limit;
  private final Runs runs;
  private final Sink.Writer sort;
  private final RowSorter sorter;
  private final KeyComparer comparer;
  private final GatheredBatch gathered;
  private final PartitionThresholds thresholds;
  private ColumnsBuilder kept;
  private ColumnsBuilder spare;
  private int trimAt = LEAST_TRIMMED_ROWS;
  private long seenRows;
  private boolean givenUp;

  BestRows(WindowSpec spec, PartitionLimit limit, Runs runs, Workspace workspace) {
    this.spec = spec;
    this.limit = limit;
    this.runs = runs;
    this.sort = runs.open();
    this.sorter = new RowSorter(spec.sortKeys(), workspace);
    this.comparer = new KeyComparer(workspace);
    this.gathered = new GatheredBatch(workspace);
    this.thresholds =
        new PartitionThresholds(spec, limit.ranking() != WindowFunction.ROW_NUMBER, workspace);
    this.kept = new ColumnsBuilder(spec.types(), workspace);
    this.spare = new ColumnsBuilder(spec.types(), workspace);
  }

  @Override
  public Sink.Push push(Batch batch) {
    if (givenUp) {
      return sort.push(batch);
    }
    seenRows += batch.rows();
    Batch survivors = thresholds.filter(batch, kept.build());
    if (survivors.rows() > 0) {
      kept.append(survivors);
    }
    if (kept.rows() >= trimAt || kept.heldBytes() > runs.workBytes()) {
      trim();
      if (kept.rows() > MOST_KEPT_ROWS || kept.heldBytes() > runs.workBytes() / 2) {
        // Partitions are too many to keep. It is worth starting afresh only if most rows went.
        givenUp = kept.rows() > seenRows / 2;
        passOn();
      }
      trimAt = Math.max(LEAST_TRIMMED_ROWS, 2 * kept.rows());
    }
    return Sink.Push.NEEDS_INPUT;
  }

  @Override
  public void finish() {
    passOn();
    sort.finish();
  }

  private void passOn() {
    if (kept.rows() > 0) {
      sort.push(kept.build());
    }
    seenRows = 0;
    thresholds.clear();
    kept.release();
    spare.release();
    sorter.release();
    gathered.release();
  }

  private void trim() {
    Batch rows = kept.build();
    int count = rows.rows();
    if (count == 0) {
      return;
    }
    int[] order = sorter.sort(rows, count);
    if (order == null) {
      order = IntStream.range(0, count).toArray();
    }
    Batch sorted = gathered.gather(rows, order, 0, count);
    long[] partitionStarts = new long[Bits.words(count)];
    comparer.markChanges(sorted, spec.partition(), partitionStarts);
    Bits.set(partitionStarts, 0);
    long[] peerStarts = partitionStarts.clone();
    comparer.markChanges(sorted, spec.peerColumns(), peerStarts);

    int[] lastOfFullSets = new int[count];
    int fullSets = 0;
    int best = 0;
    for (int row = 0; row < count; ) {
      int start = row;
      int groups = 0;
      boolean full = false;
      do {
        boolean newGroup = Bits.get(peerStarts, row);
        if (!full || (!newGroup && limit.ranking() != WindowFunction.ROW_NUMBER)) {
          order[best++] = order[row];
          groups += newGroup ? 1 : 0;
          long taken = limit.ranking() == WindowFunction.DENSE_RANK ? groups : row - start + 1;
          full = taken >= limit.count();
        } else {
          row = endOfPartition(partitionStarts, row, count) - 1;
        }
      } while (++row < count && !Bits.get(partitionStarts, row));
      if (full) {
        lastOfFullSets[fullSets++] = best - 1;
      }
    }

    spare.reset();
    spare.append(gathered.gather(rows, order, 0, best));
    ColumnsBuilder trimmed = spare;
    spare = kept;
    kept = trimmed;
    thresholds.set(kept.build(), lastOfFullSets, fullSets);
  }

  private static int endOfPartition(long[] partitionStarts, int row, int count) {
    int end = row + 1;
    while (end < count && !Bits.get(partitionStarts, end)) {
      end++;
    }
    return end;
  }
}
