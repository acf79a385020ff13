package dev.sheaf.server.write;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.store.segment.SegmentId;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A write that the log knows of. Closing it aborts it, unless it has ended; by then no thread may
/// still be writing its files.
public final class Registration implements AutoCloseable {
  private static final Logger LOGGER = LoggerFactory.getLogger(Registration.class);

  private final Committer committer;
  private final long id;
  private final AtomicInteger segments = new AtomicInteger();

  public Registration(Committer committer, long tableId) {
    this(committer, new Entry.BeginWrite(committer.node(), tableId));
  }

  Registration(Committer committer, Entry begin) {
    this.committer = committer;
    this.id = committer.commit(begin);
  }

  public SegmentId nextSegmentId() {
    return new SegmentId(id, segments.getAndIncrement());
  }

  public long id() {
    return id;
  }

  @Override
  public void close() {
    if (committer.catalog().writes().containsKey(id)) {
      try {
        committer.commit(new Entry.Abort(id));
      } catch (SheafException e) {
        LOGGER.warn("Write {} stays open until the next start: {}", id, e.getMessage());
      }
    }
  }
}
