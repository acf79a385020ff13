package dev.sheaf.server.write;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.ClusterChange;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.EntryFormat;
import dev.sheaf.server.catalog.OpenWrite;
import dev.sheaf.server.catalog.Outcome;
import dev.sheaf.server.catalog.Proposal;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.log.Log;
import dev.sheaf.store.segment.SegmentInfo;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The one way in which this node changes the catalog.
public final class Committer {
  private static final Logger LOGGER = LoggerFactory.getLogger(Committer.class);
  private static final int COPIES_PER_ENTRY = 100_000;

  private final Log log;
  private final Replication replication;
  private final CurrentCatalog catalog;
  private final UUID node;
  private final InstantSource clock;

  /// The open writes that something here is still working on.
  private final Set<Long> inUse = ConcurrentHashMap.newKeySet();

  private final AtomicInteger beginning = new AtomicInteger();
  private volatile boolean wasAnswered = true;

  public Committer(
      Log log, CurrentCatalog catalog, Replication replication, UUID node, InstantSource clock) {
    this.replication = replication;
    this.clock = clock;
    this.log = log;
    this.catalog = catalog;
    this.node = node;
  }

  /// Returns once the entry is durable and visible.
  ///
  /// @return see [Outcome.Applied#number]
  /// @throws SheafException if the entry was refused
  public long commit(Entry entry) {
    return ((Outcome.Applied) propose(entry)).number();
  }

  public void commit(ClusterChange change) {
    commit(new Entry.OfCluster(change));
  }

  /// Has enough nodes hold the new files of an open write, and records which. A commit needs that.
  ///
  /// @param segments each with its tablet
  /// @param checkpoint runs while it waits, and gives up by throwing
  public void replicate(
      TableState table, Map<SegmentInfo, TabletId> segments, Runnable checkpoint) {
    for (var some :
        Iterables.partition(
            replication.copy(table, segments, checkpoint).entrySet(), COPIES_PER_ENTRY)) {
      commit(new ClusterChange.AddCopies(ImmutableMap.copyOf(some)));
    }
  }

  /// Registers a write, which the caller must [#end].
  long begin(Entry entry) {
    beginning.incrementAndGet();
    try {
      long id = commit(entry);
      inUse.add(id);
      return id;
    } finally {
      beginning.decrementAndGet();
    }
  }

  /// Aborts a write, unless it has committed. If the log does not answer, that is left for later.
  void end(long writeId) {
    try {
      if (wasAnswered && catalog.get().writes().containsKey(writeId)) {
        commit(new Entry.Abort(writeId));
      }
    } catch (SheafException e) {
      LOGGER.warn("Write {} stays open for now: {}", writeId, e.getMessage());
    } finally {
      inUse.remove(writeId);
    }
  }

  /// Like [#commit], but returns false if the entry's label had committed before.
  boolean commitOnce(Entry entry) {
    return propose(entry) instanceof Outcome.Applied;
  }

  /// A table that a statement or a task is working on, dropped or not.
  public static TableState present(Catalog catalog, long tableId) {
    return catalog
        .tableState(tableId)
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.CONFLICT, "The table was dropped or replaced meanwhile"));
  }

  /// Aborts this node's writes that nothing is working on, such as those from before it started.
  public void abortAbandonedWrites() {
    for (OpenWrite write : catalog.get().writes().values()) {
      if (write.node().equals(node) && beginning.get() == 0 && !inUse.contains(write.id())) {
        commit(new Entry.Abort(write.id()));
      }
    }
  }

  public Catalog catalog() {
    return catalog.get();
  }

  public UUID node() {
    return node;
  }

  private Outcome propose(Entry entry) {
    Log.Purpose purpose =
        switch (entry) {
          case Entry.DropDatabase _,
              Entry.DropTable _,
              Entry.DropView _,
              Entry.Abort _,
              Entry.Expire _,
              Entry.ForgetFiles _,
              Entry.OfCluster _,
              Entry.OfAccess _ ->
              Log.Purpose.FREES_SPACE;
          case Entry.Change(_, _, TableChange.DropPartitions _) -> Log.Purpose.FREES_SPACE;
          default -> Log.Purpose.ORDINARY;
        };
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    // A joining node is far behind, and joining twice does no harm.
    long after =
        entry instanceof Entry.OfCluster(ClusterChange.Join _)
            ? Proposal.SENT_ONCE
            : log.positionIfResending().orElse(Proposal.SENT_ONCE);
    byte[] answer;
    try {
      answer =
          log.append(
              EntryFormat.encode(new Proposal(UUID.randomUUID(), now, after, entry)), purpose);
      wasAnswered = true;
    } catch (SheafException e) {
      wasAnswered = e.code() != ErrorCode.UNAVAILABLE;
      throw e;
    }
    Outcome outcome = EntryFormat.decodeOutcome(ByteBuffer.wrap(answer));
    if (outcome instanceof Outcome.Refused(ErrorCode code, String message)) {
      throw new SheafException(code, message);
    }
    return outcome;
  }
}
