package dev.sheaf.server.load;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;

/// Gives a number to each row that has NULL in its table's AUTO_INCREMENT column.
public record AutoIncrement(
    ColumnDefinition column, int position, Numbers numbers, Workspace workspace)
    implements Operator {
  /// A table's numbers. Calls come from any thread, and may block.
  public interface Numbers {
    /// The first of so many in a row, which nobody else gets, and which are all above `used`.
    long take(int count, long used);
  }

  @Override
  public Instance open() {
    VectorBuffer flat = workspace.newVectorBuffer();
    VectorBuffer filled = workspace.newVectorBuffer();
    return input -> {
      Vector values = fill((IntegerVector) flat.flatten(input.column(position)), filled);
      return new Step.NeedsInput(
          new LazyBatch(
              input.rows(), input.columnCount(), at -> at == position ? values : input.column(at)));
    };
  }

  private Vector fill(IntegerVector given, VectorBuffer into) {
    int rows = given.length();
    int missing = 0;
    long greatest = 0;
    for (int row = 0; row < rows; row++) {
      missing += given.isNull(row) ? 1 : 0;
      greatest = given.isNull(row) ? greatest : Math.max(greatest, given.getLong(row));
    }
    long next = numbers.take(missing, greatest);
    if (missing == 0) {
      return given;
    }
    long most = Math.min(TypeRange.of(column.type()).max(), Long.MAX_VALUE - 1);
    if (next - 1 > most - missing) {
      throw new SheafException(
          ErrorCode.NUMERIC_OVERFLOW,
          "Column %s has run out of numbers of type %s".formatted(column.name(), column.type()));
    }
    long address = into.reserve(rows, Long.BYTES);
    for (int row = 0; row < rows; row++) {
      Memory.putLong(
          address + (long) Long.BYTES * row, given.isNull(row) ? next++ : given.getLong(row));
    }
    return IntegerVector.measured(address, Long.BYTES, rows, null, workspace.kernels());
  }
}
