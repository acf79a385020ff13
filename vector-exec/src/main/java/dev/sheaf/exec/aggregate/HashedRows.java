package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;

/// The groups that a [HashTable] has not yet set aside, each as its keys and then its states.
sealed interface HashedRows permits IndexedRows, SlottedRows {
  /// Rows are looked up this many at a time, in passes that have no unpredictable branch.
  int STEP = 256;

  int size();

  /// How many rows it can hold.
  int room();

  /// By the numbers that [#lookUp] gives.
  States states();

  /// Finds or adds the row of each of some keys. There must be room for them all.
  ///
  /// @param strings where new groups' long strings are copied to
  void lookUp(States keys, Groups found, ByteArena strings);

  /// Copies the rows out. The table is of no further use until it is cleared.
  Run toRun(Workspace workspace);

  /// Empties the table, and gives it room for at least `count` rows.
  void clear(long count);

  void release();

  /// Hashes the first `words` of a step's keys.
  static void hash(States keys, int words, int from, int count, long[] hashes, Kernels kernels) {
    Arrays.fill(hashes, 0);
    for (int word = 0; word < words; word++) {
      long first = keys.at(from, word);
      long stride = keys.groupStride();
      if (stride == Long.BYTES) {
        kernels.hash().extendAll(first, Long.BYTES, count, hashes);
      } else {
        for (int i = 0; i < count; i++) {
          hashes[i] = Hashes.combine(hashes[i], Hashes.ofLong(Memory.getLong(first + i * stride)));
        }
      }
    }
  }

  static void copyRow(long from, long to, int rowBytes) {
    for (long at = 0; at < rowBytes; at += Long.BYTES) {
      Memory.putLong(to + at, Memory.getLong(from + at));
    }
  }
}
