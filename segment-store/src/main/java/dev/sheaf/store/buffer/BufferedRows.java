package dev.sheaf.store.buffer;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// A tablet's unflushed rows, on the heap and in the order in which they came.
///
/// The value is immutable, so readers need no lock. Appending costs only the new rows: the result
/// shares its arrays with the older versions, which differ from it by their row count alone.
public final class BufferedRows {
  /// The objects around a column's bytes.
  private static final int COLUMN_OVERHEAD_BYTES = 256;

  private final List<BufferedColumn> columns;
  private final KeyChains chains;

  public BufferedRows(List<BufferedColumn> columns) {
    this(columns, new KeyChains());
  }

  private BufferedRows(List<BufferedColumn> columns, KeyChains chains) {
    this.columns = columns;
    this.chains = chains;
  }

  /// Copies a batch, of any length, that starts with the schema's columns.
  public static BufferedRows copyOf(TabletSchema schema, Batch batch, VectorBuffer scratch) {
    List<BufferedColumn> columns = new ArrayList<>(schema.columns().size());
    for (StoredColumn column : schema.columns()) {
      columns.add(BufferedColumn.copyOf(column, scratch.flatten(batch.column(columns.size()))));
    }
    return new BufferedRows(columns);
  }

  public List<BufferedColumn> columns() {
    return columns;
  }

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
    boolean hasKey = columns.getLast().id() == HiddenColumns.TOMBSTONE;
    return bytes() * 3 / 2
        + (long) COLUMN_OVERHEAD_BYTES * columns.size()
        + (hasKey ? (long) KeyChains.BYTES_PER_ROW * rows() : 0);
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

  /// Of the results of appending different rows to one version, only one may be searched by key.
  public BufferedRows append(BufferedRows more) {
    List<BufferedColumn> longer = new ArrayList<>(columns.size());
    for (BufferedColumn column : columns) {
      longer.add(column.append(more.columns.get(longer.size())));
    }
    return new BufferedRows(longer, chains);
  }

  public boolean has(int columnId) {
    return find(columnId) != null;
  }

  /// Copies at most [Batch#MAX_ROWS] values of a column into `into`.
  public FlatVector read(int columnId, int from, int count, VectorBuffer into) {
    return requireNonNull(find(columnId), "The buffer has no such column").read(from, count, into);
  }

  /// Offers the rows whose key may have this hash, as [Hashes#combine] makes it, the latest first,
  /// until `visitor` returns false.
  public void forEachWithKeyHash(
      List<Integer> key, long hash, VectorBuffer scratch, IntPredicate visitor) {
    chains.cover(this, key, scratch);
    chains.forEach(this, hash, visitor);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof BufferedRows rows && columns.equals(rows.columns);
  }

  @Override
  public int hashCode() {
    return columns.hashCode();
  }

  private @Nullable BufferedColumn find(int columnId) {
    for (BufferedColumn column : columns) {
      if (column.id() == columnId) {
        return column;
      }
    }
    return null;
  }
}
