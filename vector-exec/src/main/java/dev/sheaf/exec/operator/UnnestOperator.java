package dev.sheaf.exec.operator;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntryPieces;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;

/// Gives each row once for each position of the longest of its arrays: the input's columns, each
/// array's element there or NULL, and the position from 1. No column is copied until it is asked
/// for.
public final class UnnestOperator implements Operator {
  private final List<DataType> inputTypes;
  private final List<Integer> arrays;
  private final boolean outer;
  private final Workspace workspace;

  /// @param arrays the columns to take apart
  /// @param outer whether a row with no elements comes out once, with NULLs
  public UnnestOperator(
      List<DataType> inputTypes, List<Integer> arrays, boolean outer, Workspace workspace) {
    this.inputTypes = List.copyOf(inputTypes);
    this.arrays = List.copyOf(arrays);
    this.outer = outer;
    this.workspace = workspace;
  }

  @Override
  public Instance open() {
    return new Unnesting();
  }

  /// One thread's state, which is also its output.
  private final class Unnesting implements Instance, Batch {
    private final Unpacker[] unpackers =
        arrays.stream()
            .map(column -> new Unpacker(inputTypes.get(column), workspace))
            .toArray(Unpacker[]::new);
    private final LazyColumns columns = new LazyColumns(workspace);
    private final int[] lengths = new int[Batch.MAX_ROWS];
    private final long[] emptyRows = new long[Bits.words(Batch.MAX_ROWS)];
    private Batch input = Batch.of(0, List.of());
    private final EntryPieces pieces = new EntryPieces(workspace);
    private final Entries[] entries = new Entries[unpackers.length];

    @Override
    public Step process(Batch batch) {
      if (!pieces.hasNext()) {
        load(batch);
      }
      var _ = pieces.next();
      columns.reset(columnCount());
      return pieces.hasNext() ? new Step.MoreOutput(this) : new Step.NeedsInput(this);
    }

    private void load(Batch batch) {
      input = batch;
      int rows = batch.rows();
      Arrays.fill(lengths, 0, rows, 0);
      for (int i = 0; i < unpackers.length; i++) {
        entries[i] = unpackers[i].unpack(batch, arrays.get(i));
        int[] own = entries[i].lengths();
        for (int row = 0; row < rows; row++) {
          lengths[row] = Math.max(lengths[row], own[row]);
        }
      }
      Bits.fill(emptyRows, rows, false);
      for (int row = 0; outer && row < rows; row++) {
        if (lengths[row] == 0) {
          lengths[row] = 1;
          Bits.set(emptyRows, row);
        }
      }
      pieces.start(lengths, rows);
    }

    @Override
    public int rows() {
      return pieces.count();
    }

    @Override
    public int columnCount() {
      return inputTypes.size() + unpackers.length + 1;
    }

    @Override
    public Vector column(int index) {
      return columns.get(index, this::produce);
    }

    private Vector produce(int index, VectorBuffer into) {
      int array = index - inputTypes.size();
      if (array < 0) {
        return into.gather(input.column(index), pieces.owners(), rows());
      }
      return array < unpackers.length
          ? pieces.of(entries[array], array).column(0)
          : positions(into);
    }

    private Vector positions(VectorBuffer into) {
      int count = pieces.count();
      int[] rows = pieces.owners();
      long address = into.reserve(count, Integer.BYTES);
      for (int i = 0; i < count; i++) {
        Memory.putInt(address + 4L * i, pieces.position(i) + 1);
      }
      long[] validity = null;
      if (outer) {
        validity = into.validity(count);
        Bits.gather(emptyRows, rows, count, validity);
        Bits.not(validity, count);
      }
      return IntegerVector.measured(address, Integer.BYTES, count, validity, workspace.kernels());
    }
  }
}
