package dev.sheaf.store.schema;

import java.util.List;

/// How a tablet's rows are stored.
///
/// @param sortKey the ids of the columns that order the rows: ascending, with NULLs first
public record TabletSchema(
    List<StoredColumn> columns, List<Integer> sortKey, Compression compression) {}
