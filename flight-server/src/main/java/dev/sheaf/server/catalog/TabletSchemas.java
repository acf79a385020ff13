package dev.sheaf.server.catalog;

import com.google.common.collect.Maps;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/// Translates a table's definition for the store.
public final class TabletSchemas {
  private TabletSchemas() {}

  public static TabletSchema of(TableDefinition table) {
    List<StoredColumn> columns = new ArrayList<>();
    for (ColumnDefinition column : table.columns()) {
      int id = column.id();
      columns.add(
          new StoredColumn(
              id,
              column.type(),
              table.hasBitmapIndex(id),
              table.hasBloomFilter(id),
              column.origin()));
    }
    List<Integer> key = table.key().uniqueColumnIds();
    if (!key.isEmpty()) {
      columns.add(StoredColumn.TOMBSTONE);
    }
    // Rows in the order of their key are also in that of its first columns, and need no key index.
    List<Integer> sortKey = table.sortColumnIds();
    boolean keyWillDo = Collections.indexOfSubList(key, sortKey) == 0;
    return new TabletSchema(
        List.copyOf(columns),
        keyWillDo ? key : sortKey,
        dev.sheaf.store.schema.Compression.valueOf(table.options().compression().name()),
        key,
        table.key().sequence(),
        table.options().rowCopy());
  }

  /// Whether segments that were written by the one lack something that the other asks for.
  static boolean needsRewriting(TabletSchema old, TabletSchema next) {
    Map<Integer, StoredColumn> before = Maps.uniqueIndex(old.columns(), StoredColumn::id);
    for (StoredColumn column : next.columns()) {
      StoredColumn was = before.get(column.id());
      if (was != null
          && ((column.bitmapIndex() && !was.bitmapIndex())
              || (column.bloomFilter() && !was.bloomFilter()))) {
        return true;
      }
    }
    return !old.sortKey().equals(next.sortKey())
        || old.compression() != next.compression()
        || old.rowCopy() != next.rowCopy();
  }
}
