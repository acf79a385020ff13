package dev.sheaf.store.scan;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;

/// A tablet's unflushed rows, as of one version. They never change, and any thread may read them.
public interface MemoryRows {
  int rows();

  /// Copies at most [Batch#MAX_ROWS] values of a column into `into`.
  FlatVector read(int columnId, int from, int count, VectorBuffer into);
}
