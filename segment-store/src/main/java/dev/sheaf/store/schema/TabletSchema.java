package dev.sheaf.store.schema;

import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/// How a tablet's rows are stored. Its parts name columns by id.
///
/// @param columns the last is [StoredColumn#TOMBSTONE] if there is a key
/// @param sortKey the order of the rows: ascending, with NULLs first
/// @param key what no two live rows share, or none if rows may repeat
/// @param sequence none, or the column whose greatest value decides which row keeps a key
/// @param rowCopy whether each row is also stored in one piece
public record TabletSchema(
    List<StoredColumn> columns,
    List<Integer> sortKey,
    Compression compression,
    List<Integer> key,
    List<Integer> sequence,
    boolean rowCopy) {
  /// For rows that may repeat.
  public TabletSchema(List<StoredColumn> columns, List<Integer> sortKey, Compression compression) {
    this(columns, sortKey, compression, List.of(), List.of(), false);
  }

  public boolean hasKey() {
    return !key.isEmpty();
  }

  /// Only a sequence column makes it worth remembering that a key was deleted.
  public boolean keepsTombstones() {
    return !sequence.isEmpty();
  }

  /// Whether rows in sort order are also in key order, and so need no index to find a key.
  public boolean isSortedByKey() {
    return sortKey.size() >= key.size() && sortKey.subList(0, key.size()).equals(key);
  }

  /// What a key index holds: the key, the tombstone flag, and the sequence column if there is one.
  public List<StoredColumn> indexColumns() {
    return Stream.of(key, List.of(HiddenColumns.TOMBSTONE), sequence)
        .flatMap(List::stream)
        .map(this::column)
        .toList();
  }

  public List<DataType> types() {
    return columns.stream().map(StoredColumn::type).toList();
  }

  public StoredColumn column(int id) {
    return columns.get(position(id));
  }

  public List<Integer> positions(List<Integer> ids) {
    return ids.stream().map(this::position).toList();
  }

  private int position(int id) {
    for (int position = 0; position < columns.size(); position++) {
      if (columns.get(position).id() == id) {
        return position;
      }
    }
    throw new IllegalArgumentException("The schema has no column " + id);
  }
}
