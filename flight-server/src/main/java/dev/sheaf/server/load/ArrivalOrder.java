package dev.sheaf.server.load;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// Appends to each row a number that grows in the order in which its statement gave the rows, so
/// that the last for a key can be told once threads, tablets and segments have mixed them.
public record ArrivalOrder(Workspace workspace) implements Operator {
  // Each field carries into the one above it, which keeps the order of one source.
  private static final int ROW_BITS = 27;
  private static final int MORSEL_BITS = 26;
  private static final int LAST_SOURCE = (1 << 9) - 1;

  @Override
  public Instance open() {
    VectorBuffer buffer = workspace.newVectorBuffer();
    return new Instance() {
      private long next;

      @Override
      public void advanceTo(int source, long morsel) {
        long place = ((long) Math.min(source, LAST_SOURCE) << MORSEL_BITS) + morsel;
        next = Math.max(next, place << ROW_BITS);
      }

      @Override
      public Step process(Batch input) {
        int rows = input.rows();
        long address = buffer.reserve(rows, Long.BYTES);
        for (int row = 0; row < rows; row++) {
          Memory.putLong(address + (long) Long.BYTES * row, next + row);
        }
        Vector order = new IntegerVector(address, Long.BYTES, rows, null, next, next + rows - 1);
        next += rows;
        int columns = input.columnCount();
        return new Step.NeedsInput(
            new LazyBatch(rows, columns + 1, at -> at == columns ? order : input.column(at)));
      }
    };
  }
}
