package dev.sheaf.server.write;

import dev.sheaf.server.catalog.Entry;
import dev.sheaf.store.segment.SegmentId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/// A write that the log knows of. Closing it aborts it, unless it has ended; by then no thread may
/// still be writing its files.
public final class Registration implements AutoCloseable {

  private final Committer committer;
  private final long id;
  private final AtomicInteger segments = new AtomicInteger();

  public Registration(Committer committer, long tableId) {
    this(committer, new Entry.BeginWrite(committer.node(), tableId));
  }

  public Registration(Committer committer, Entry begin) {
    this.committer = committer;
    this.id = committer.begin(begin);
  }

  public SegmentId nextSegmentId() {
    return new SegmentId(id, segments.getAndIncrement());
  }

  /// Gives up its other files, whole or not. Nobody may still be writing them.
  void keepOnly(Set<SegmentId> kept) {
    List<Integer> unused =
        IntStream.range(0, segments.get())
            .filter(ordinal -> !kept.contains(new SegmentId(id, ordinal)))
            .boxed()
            .toList();
    if (!unused.isEmpty()) {
      committer.commit(new Entry.FreeSegments(id, unused));
    }
  }

  public long id() {
    return id;
  }

  @Override
  public void close() {
    committer.end(id);
  }
}
