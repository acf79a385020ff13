package dev.sheaf.store.buffer;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.scan.MemoryRows;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.util.ArrayList;
import java.util.List;

/// A tablet's unflushed rows, on the heap and in the order in which they came.
///
/// The value is immutable, so readers need no lock. Appending costs only the new rows: the result
/// shares its arrays with the older versions, which differ from it by their row count alone.
public record BufferedRows(List<BufferedColumn> columns) implements MemoryRows {
  /// The objects around a column's bytes.
  private static final int COLUMN_OVERHEAD_BYTES = 256;

  /// Copies a batch, of any length, that has the schema's columns.
  public static BufferedRows copyOf(TabletSchema schema, Batch batch, VectorBuffer scratch) {
    List<BufferedColumn> columns = new ArrayList<>(schema.columns().size());
    for (StoredColumn column : schema.columns()) {
      columns.add(BufferedColumn.copyOf(column, scratch.flatten(batch.column(columns.size()))));
    }
    return new BufferedRows(columns);
  }

  @Override
  public int rows() {
    return columns.getFirst().rows();
  }

  /// The size of the rows in a log entry, near enough.
  public long bytes() {
    long bytes = 0;
    for (BufferedColumn column : columns) {
      bytes += column.bytes();
    }
    return bytes;
  }

  /// A bound on the memory that the rows take, with room to grow. It depends on the rows alone, so
  /// every node arrives at the same number.
  public long heldBytes() {
    return bytes() * 3 / 2 + (long) COLUMN_OVERHEAD_BYTES * columns.size();
  }

  /// Whether the other rows have the same columns, and so can be appended.
  public boolean accepts(BufferedRows more) {
    boolean same = columns.size() == more.columns.size();
    for (int index = 0; same && index < columns.size(); index++) {
      BufferedColumn mine = columns.get(index);
      BufferedColumn theirs = more.columns.get(index);
      same = mine.id() == theirs.id() && mine.layout() == theirs.layout();
    }
    return same;
  }

  /// One thread at a time may append to the versions of a buffer.
  public BufferedRows append(BufferedRows more) {
    List<BufferedColumn> longer = new ArrayList<>(columns.size());
    for (BufferedColumn column : columns) {
      longer.add(column.append(more.columns.get(longer.size())));
    }
    return new BufferedRows(longer);
  }

  /// A copy without the first rows.
  public BufferedRows skip(int rows) {
    return new BufferedRows(columns.stream().map(column -> column.skip(rows)).toList());
  }

  @Override
  public FlatVector read(int columnId, int from, int count, VectorBuffer into) {
    for (BufferedColumn column : columns) {
      if (column.id() == columnId) {
        return column.read(from, count, into);
      }
    }
    throw new IllegalArgumentException("The buffer has no column " + columnId);
  }
}
