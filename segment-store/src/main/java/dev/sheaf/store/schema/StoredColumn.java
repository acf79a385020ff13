package dev.sheaf.store.schema;

import dev.sheaf.exec.type.DataType;

/// A column as the store sees it.
///
/// @param id unique within its table, and never reused
public record StoredColumn(int id, DataType type, boolean bitmapIndex, boolean bloomFilter) {}
