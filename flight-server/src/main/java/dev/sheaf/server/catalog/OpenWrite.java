package dev.sheaf.server.catalog;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A write that has registered, and so may have files and hidden partitions, but has not ended.
///
/// @param node the node that runs it
/// @param placement where its commit publishes the table, if the write creates it
/// @param deletions those that it has sent ahead of its commit
public record OpenWrite(
    long id,
    UUID node,
    long tableId,
    @Nullable Placement placement,
    List<TableChange.Deletion> deletions) {
  /// The database in which a new table is to get its name.
  ///
  /// @param replaces whether a table of the same name gives way, rather than refusing the commit
  public record Placement(long databaseId, boolean replaces, long ownerId) {}
}
