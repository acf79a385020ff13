package dev.sheaf.exec.sort;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;

/// Rows in sort order, in memory or on disk. They are read by blocks, of which the first keys are
/// always at hand.
sealed interface SortedRun permits MemoryRun, SpilledRun {
  int blocks();

  /// The number of a block's first row; for one past the last block, the run's length.
  long startOf(int block);

  /// A vector for each sort key, in which row `i` is the first of block `i`.
  List<FlatVector> fences();

  /// A block's rows, in flat vectors that may lie in `into`.
  Batch block(int block, Buffer into);

  /// What the rows take in memory.
  long bytes();

  /// Gives up the memory or the space on disk.
  void release();

  default long length() {
    return startOf(blocks());
  }
}
