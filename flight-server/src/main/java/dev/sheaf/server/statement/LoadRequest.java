package dev.sheaf.server.statement;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What is to be done with some files.
///
/// @param label what makes it commit at most once, or empty
/// @param mayCreate whether a missing table is made, with the files' columns
/// @param partialUpdate whether rows keep the columns that the files lack; null for what the
///   table's model does
/// @param columns SQL that names the files' columns and works out others, or empty; likewise
///   `where`
/// @param extraColumns the names of fields that follow the others in each row
/// @param ignoresOthers whether JSON members that are no column are left out
/// @param options as [ReadOptions] takes them
public record LoadRequest(
    String database,
    String table,
    String label,
    boolean mayCreate,
    @Nullable Boolean partialUpdate,
    String columns,
    String where,
    List<String> extraColumns,
    List<String> partitions,
    boolean ignoresOthers,
    Map<String, String> options) {

  public LoadRequest in(String otherDatabase, String otherLabel) {
    return new LoadRequest(
        otherDatabase,
        table,
        otherLabel,
        mayCreate,
        partialUpdate,
        columns,
        where,
        extraColumns,
        partitions,
        ignoresOthers,
        options);
  }
}
