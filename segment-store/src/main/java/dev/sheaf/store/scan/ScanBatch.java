package dev.sheaf.store.scan;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows of a scan that passed its filters. A column is decoded when it is first asked for, and
/// then only for the rows that are asked for, so later filters and a top N save reading too.
final class ScanBatch implements Batch {
  private final List<ScanOutput> outputs;
  private final Cursors cursors;
  private final int[] cursorOf;
  private final LazyColumns columns;
  private final Selection nested;
  private final VectorBuffer counted;
  private final Kernels kernels;
  private final @Nullable Entries[] apart;
  private Selection selection;
  private int from;

  ScanBatch(List<ScanOutput> outputs, Cursors cursors, Workspace workspace) {
    this.outputs = outputs;
    this.cursors = cursors;
    this.cursorOf = outputs.stream().mapToInt(output -> cursors.indexOf(output.part())).toArray();
    this.columns = new LazyColumns(workspace);
    this.apart = new Entries[outputs.size()];
    this.kernels = workspace.kernels();
    this.nested = new Selection(kernels);
    this.selection = nested;
    this.counted = workspace.newVectorBuffer();
  }

  Batch at(int firstRow, Selection rows) {
    from = firstRow;
    selection = rows;
    columns.reset(outputs.size());
    Arrays.fill(apart, null);
    return this;
  }

  @Override
  public int rows() {
    return selection.count();
  }

  @Override
  public int columnCount() {
    return outputs.size();
  }

  @Override
  public Vector column(int index) {
    return columns.get(index, (column, into) -> read(column, selection, into));
  }

  @Override
  public Vector column(int index, Selection inner, VectorBuffer into) {
    Vector known = columns.get(index);
    if (known != null) {
      return into.select(known, inner);
    }
    if (selection.isAll()) {
      return read(index, inner, into);
    }
    nested.setWithin(selection, inner.mask());
    return read(index, nested, into);
  }

  @Override
  public @Nullable Entries entries(int index) {
    if (apart[index] == null
        && outputs.get(index).role() == ScanOutput.Role.VALUES
        && cursors.at(cursorOf[index]) instanceof NestedCursor cursor) {
      apart[index] = cursor.entries(from, selection);
    }
    return apart[index];
  }

  private Vector read(int index, Selection rows, VectorBuffer into) {
    return switch (outputs.get(index).role()) {
      case VALUES, MINIMUM, MAXIMUM -> cursors.at(cursorOf[index]).read(from, rows, into);
      case VALUE_COUNT -> presence(cursors.at(cursorOf[index]).read(from, rows, counted), into);
      case ROW_COUNT -> into.constant(Value.of(1), PhysicalType.INTEGER, rows.count());
    };
  }

  /// One for each value and zero for each NULL.
  private Vector presence(Vector values, VectorBuffer into) {
    int rows = values.length();
    long[] validity =
        switch (values) {
          case FlatVector flat -> flat.validity();
          case DictionaryVector coded -> coded.codes().validity();
          case ConstantVector _ -> null;
        };
    if (validity == null) {
      return into.constant(Value.of(!values.mayHaveNulls()), PhysicalType.INTEGER, rows);
    }
    long[] present = into.validity(rows);
    System.arraycopy(validity, 0, present, 0, Bits.words(rows));
    Bits.trim(present, rows);
    long address = into.reserve(2 * rows + Memory.SLACK, Byte.BYTES);
    long ones = address + rows + Memory.SLACK;
    kernels.move().fill(1, rows, ones, Byte.BYTES);
    kernels.move().expand(ones, Byte.BYTES, present, rows, 0, address);
    return new IntegerVector(address, Byte.BYTES, rows, null, 0, 1);
  }
}
