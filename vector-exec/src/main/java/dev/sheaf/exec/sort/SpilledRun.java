package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.SlicedBatch;
import java.util.Arrays;
import java.util.List;

/// A run on disk. One thread appends to it, and then any may read it.
///
/// Blocks are small, because a morsel of a merge reads part of a block more than it needs from each
/// run.
final class SpilledRun implements SortedRun {
  static final int BLOCK_ROWS = 1024;
  static final int BLOCK_BYTES = 32 << 10;

  /// A merge cuts only between blocks, so even a short run has this many.
  private static final int LEAST_BLOCKS = 8;

  private final List<SortKey> keys;
  private final BatchFile file;
  private final ColumnsBuilder firstKeys;
  private final int blockRows;
  private long[] starts = new long[LEAST_BLOCKS + 1];
  private int blocks;
  private List<FlatVector> fences = List.of();

  /// An empty run, which is to get the rows of `sources`.
  SpilledRun(List<SortedRun> sources, List<DataType> types, List<SortKey> keys, Spill spill) {
    this.keys = keys;
    this.file = spill.newFile();
    this.firstKeys = new ColumnsBuilder(SortKey.typesOf(keys, types), spill.workspace());
    long rows = sources.stream().mapToLong(SortedRun::length).sum();
    long rowBytes = 1 + sources.stream().mapToLong(SortedRun::bytes).sum() / rows;
    this.blockRows =
        Math.clamp(Math.min(BLOCK_BYTES / rowBytes, rows / LEAST_BLOCKS), 1, BLOCK_ROWS);
  }

  /// Takes flat rows that sort after those so far.
  void append(Batch rows) {
    for (int from = 0; from < rows.rows(); from += blockRows) {
      int count = Math.min(blockRows, rows.rows() - from);
      file.append(new SlicedBatch(rows, from, count));
      firstKeys.append(Batch.of(1, SortKey.columnsOf(keys, new SlicedBatch(rows, from, 1))));
      if (++blocks == starts.length) {
        starts = Arrays.copyOf(starts, 2 * blocks);
      }
      starts[blocks] = starts[blocks - 1] + count;
    }
    fences = SortKey.columnsOf(SortKey.renumbered(keys), firstKeys.build());
  }

  @Override
  public int blocks() {
    return blocks;
  }

  @Override
  public long startOf(int block) {
    return starts[block];
  }

  @Override
  public List<FlatVector> fences() {
    return fences;
  }

  @Override
  public Batch block(int block, Buffer into) {
    return file.read(block, into);
  }

  @Override
  public long bytes() {
    return file.bytes();
  }

  long bytesOf(int block) {
    return file.bytesOf(block);
  }

  @Override
  public void release() {
    file.release();
    firstKeys.release();
  }
}
