package dev.sheaf.server.write;

import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.load.LoadResult;
import dev.sheaf.store.keys.KeyRule;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.RowSets;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A statement that has done all but commit.
///
/// @param loads what it adds. Where keys meet, the rows of a later one come later
/// @param keys what becomes of rows that meet on a key, or null if none can
/// @param omitted the ids of the columns that keep their values in the rows that it replaces
/// @param label empty for none
public record StagedWrite(
    Transaction transaction,
    List<Transaction.Staging> loads,
    @Nullable KeyRule keys,
    Set<Integer> omitted,
    Removal removal,
    String label) {
  /// The old rows that a statement deletes, other than by their keys.
  public sealed interface Removal {
    Removal NONE = new None();
  }

  public record None() implements Removal {}

  /// Some that it found while it held their partitions' locks.
  public record Found(PartNumbers parts, RowSets rows) implements Removal {}

  /// All those of some partitions.
  ///
  /// @param partitions null for those that get rows
  /// @param seen the table as the statement read it, under its locks; rows appended since then
  ///   stay. Null if it did not read it
  public record Everything(PartitionLocks.@Nullable Claim partitions, @Nullable TableState seen)
      implements Removal {}

  List<LoadResult.NewPart> parts() {
    return loads.stream().flatMap(load -> load.result().parts().stream()).toList();
  }

  /// The locks that its commit needs, if it holds none yet.
  PartitionLocks.Claim claim() {
    if (removal instanceof Everything(PartitionLocks.Claim partitions, _) && partitions != null) {
      return partitions;
    }
    boolean isAppend = keys == null && removal instanceof None;
    return PartitionLocks.Claim.of(
        transaction.tableId(), isAppend ? Set.of() : writtenPartitions());
  }

  Set<Long> writtenPartitions() {
    Set<Long> ids = new HashSet<>();
    parts().forEach(part -> ids.add(part.tablet().partition().id()));
    return ids;
  }

  /// Whether it can share a log entry with others of its kind.
  boolean isSmall() {
    return transaction.writeId() == Entry.NO_WRITE && removal instanceof None && label.isEmpty();
  }

  long bytes() {
    return parts().stream().mapToLong(part -> part.part().bytes()).sum();
  }

  /// The files that loads have written, each with its tablet.
  static Map<SegmentInfo, TabletId> segmentsOf(List<Transaction.Staging> loads) {
    Map<SegmentInfo, TabletId> segments = new HashMap<>();
    for (Transaction.Staging load : loads) {
      for (LoadResult.NewPart part : load.result().parts()) {
        if (part.part() instanceof Part.Stored stored) {
          segments.put(stored.segment(), TabletId.of(part.tablet()));
        }
      }
    }
    return segments;
  }
}
