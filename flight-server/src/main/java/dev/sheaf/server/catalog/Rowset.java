package dev.sheaf.server.catalog;

import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;
import java.util.stream.Stream;

/// The rows that a range of a partition's versions added to one tablet.
///
/// @param epoch the [Epochs#segments] by which they were written
/// @param parts one that is buffered, or any that are stored. Each has a live row
public record Rowset(
    long id, long firstVersion, long lastVersion, int epoch, Stage stage, List<Part> parts) {
  public enum Stage {
    /// A buffer that small writes extend, for as long as it is its tablet's last rowset.
    GROWING,
    WRITTEN,
    /// Compaction made it, and its segments do not overlap.
    MERGED
  }

  public boolean isBuffered() {
    return parts.getFirst() instanceof Part.Buffered;
  }

  public long liveRows() {
    long rows = 0;
    for (Part part : parts) {
      rows += part.liveRows();
    }
    return rows;
  }

  public long bytes() {
    long bytes = 0;
    for (Part part : parts) {
      bytes += part.bytes();
    }
    return bytes;
  }

  public Stream<SegmentInfo> segments() {
    return isBuffered()
        ? Stream.empty()
        : parts.stream().map(part -> ((Part.Stored) part).segment());
  }

  long bufferedBytes() {
    return parts.getFirst() instanceof Part.Buffered buffered ? buffered.buffer().heldBytes() : 0;
  }

  Rowset with(Stage next, long last, List<Part> others) {
    return new Rowset(id, firstVersion, last, epoch, next, others);
  }
}
