package dev.sheaf.store.buffer;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.VectorBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/// Finds a buffer's rows by the hash of their key. All versions of the buffer share one, which
/// takes in new rows when it is first asked about them.
final class KeyChains {
  /// A link, a hash and a share of the heads, with room to grow.
  static final int BYTES_PER_ROW = 24;

  /// Rows count from 1 here, so that 0 ends a chain.
  private int[] heads = new int[0];

  private int[] links = new int[0];
  private int[] hashes = new int[0];
  private int indexed;

  /// Offers the rows that may have the hash, the latest first, until `visitor` returns false.
  synchronized void forEach(BufferedRows buffer, long hash, IntPredicate visitor) {
    int rows = buffer.rows();
    for (int at = heads[(int) hash & (heads.length - 1)]; at != 0; at = links[at - 1]) {
      if (at <= rows && hashes[at - 1] == (int) hash && !visitor.test(at - 1)) {
        return;
      }
    }
  }

  synchronized void cover(BufferedRows buffer, List<Integer> key, VectorBuffer scratch) {
    int rows = buffer.rows();
    if (rows > links.length) {
      links = new int[rows + rows / 2];
      hashes = Arrays.copyOf(hashes, links.length);
      heads = new int[2 * Integer.highestOneBit(links.length)];
      for (int row = 0; row < indexed; row++) {
        link(row);
      }
    }
    while (indexed < rows) {
      long[] batch = new long[Math.min(Batch.MAX_ROWS, rows - indexed)];
      for (int columnId : key) {
        Hashes.combine(batch, buffer.read(columnId, indexed, batch.length, scratch), Kernels.PLAIN);
      }
      for (long hash : batch) {
        hashes[indexed] = (int) hash;
        link(indexed++);
      }
    }
  }

  private void link(int row) {
    int head = hashes[row] & (heads.length - 1);
    links[row] = heads[head];
    heads[head] = row + 1;
  }
}
