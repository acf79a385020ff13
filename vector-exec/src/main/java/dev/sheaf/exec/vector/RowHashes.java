package dev.sheaf.exec.vector;

import com.google.common.collect.Lists;
import dev.sheaf.exec.kernel.Kernels;
import java.util.Arrays;
import java.util.List;

/// Hashes the rows of batch after batch, for one thread. A result is valid until the next call.
public final class RowHashes {
  private final Kernels kernels;
  private long[] hashes = new long[0];

  public RowHashes(Kernels kernels) {
    this.kernels = kernels;
  }

  public long[] of(List<? extends Vector> columns, int rows) {
    if (hashes.length < rows) {
      hashes = new long[rows];
    } else {
      Arrays.fill(hashes, 0, rows, 0);
    }
    for (Vector column : columns) {
      Hashes.combine(hashes, column, kernels);
    }
    return hashes;
  }

  /// Of the columns at these positions.
  public long[] of(Batch batch, List<Integer> columns) {
    return of(Lists.transform(columns, batch::column), batch.rows());
  }
}
