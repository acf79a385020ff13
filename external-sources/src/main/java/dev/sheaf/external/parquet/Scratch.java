package dev.sheaf.external.parquet;

import dev.sheaf.exec.vector.Batch;

/// Arrays that all the columns of a reader use in turn.
record Scratch(long[] numbers, int[] positions) {
  Scratch() {
    this(new long[Batch.MAX_ROWS], new int[Batch.MAX_ROWS]);
  }
}
