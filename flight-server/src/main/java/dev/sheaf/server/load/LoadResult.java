package dev.sheaf.server.load;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.statistics.RowSummary;
import java.util.List;
import java.util.Map;

/// What a load leaves to be committed. Only tablets that got rows appear in it.
public sealed interface LoadResult {
  long rowCount();

  /// A small write, which made no file. It may have no tablets at all.
  ///
  /// @param tablets unsorted rows of any length, in flat vectors of the table's columns; they are
  ///   valid until the statement's memory scope closes
  record SmallRows(Map<Tablet, Batch> tablets) implements LoadResult {
    @Override
    public long rowCount() {
      return tablets.values().stream().mapToLong(Batch::rows).sum();
    }
  }

  /// A large write. Its files, and their folder, are synced.
  record Segments(Map<Tablet, List<SegmentInfo>> tablets, RowSummary summary)
      implements LoadResult {
    @Override
    public long rowCount() {
      return summary.rows();
    }
  }
}
