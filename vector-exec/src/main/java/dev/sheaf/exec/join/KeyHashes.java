package dev.sheaf.exec.join;

import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/// Hashes the keys of batch after batch, alike on both sides of a join.
final class KeyHashes {
  private long[] hashes = new long[0];

  /// Valid until the next call.
  long[] of(List<? extends Vector> keys, int rows) {
    if (hashes.length < rows) {
      hashes = new long[rows];
    } else {
      Arrays.fill(hashes, 0, rows, 0);
    }
    for (Vector key : keys) {
      Hashes.combine(hashes, key);
    }
    return hashes;
  }
}
