package dev.sheaf.store.schema;

import dev.sheaf.exec.scan.ColumnOrigin;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.DataType;

/// A column as the store sees it.
///
/// @param id unique within its table, and never reused
public record StoredColumn(
    int id, DataType type, boolean bitmapIndex, boolean bloomFilter, ColumnOrigin origin) {
  public static final StoredColumn TOMBSTONE = plain(HiddenColumns.TOMBSTONE, DataType.BOOLEAN);

  public StoredColumn(int id, DataType type, boolean bitmapIndex, boolean bloomFilter) {
    this(id, type, bitmapIndex, bloomFilter, ColumnOrigin.NULL);
  }

  public static StoredColumn plain(int id, DataType type) {
    return new StoredColumn(id, type, false, false);
  }
}
