package dev.sheaf.server.catalog;

import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.UUID;

/// The rows that a range of a partition's versions added to one tablet.
public sealed interface Rowset {
  long firstVersion();

  long lastVersion();

  long rowCount();

  /// Rows in segment files.
  ///
  /// @param holders the nodes that have the files
  record Stored(long firstVersion, long lastVersion, List<SegmentInfo> segments, List<UUID> holders)
      implements Rowset {
    @Override
    public long rowCount() {
      return segments.stream().mapToLong(SegmentInfo::rows).sum();
    }
  }

  /// Rows that only the log and its snapshots hold. While this is its tablet's last rowset, small
  /// writes extend it.
  record Buffered(long firstVersion, long lastVersion, BufferedRows rows) implements Rowset {
    @Override
    public long rowCount() {
      return rows.rows();
    }
  }
}
