package dev.sheaf.store.rowset;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Extent;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.SpillFile;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/// A number for each of many rows, kept in a spill file because few are ever asked for.
public final class SpilledLongs {
  private static final int BLOCK_ROWS = 1 << 14;

  private final SpillFile file;
  private final List<Extent> blocks = new ArrayList<>();

  /// Copies the values.
  public SpilledLongs(IntegerVector values, SpillFile file, VectorBuffer scratch) {
    this.file = file;
    for (int from = 0; from < values.length(); from += BLOCK_ROWS) {
      int rows = Math.min(BLOCK_ROWS, values.length() - from);
      long address = scratch.resize(values.slice(from, rows), Long.BYTES).address();
      blocks.add(file.write(address, (long) Long.BYTES * rows));
    }
  }

  /// For one thread. It is quickest for rows in ascending order.
  public IntToLongFunction newReader(Buffer memory) {
    return new IntToLongFunction() {
      private int loaded = -1;

      @Override
      public long applyAsLong(int row) {
        if (row / BLOCK_ROWS != loaded) {
          loaded = row / BLOCK_ROWS;
          file.read(blocks.get(loaded), memory.reserve(blocks.get(loaded).bytes()));
        }
        return Memory.getLong(memory.address() + (long) Long.BYTES * (row % BLOCK_ROWS));
      }
    };
  }
}
