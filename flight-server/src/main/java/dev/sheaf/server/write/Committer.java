package dev.sheaf.server.write;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.EntryFormat;
import dev.sheaf.server.catalog.OpenWrite;
import dev.sheaf.server.catalog.Outcome;
import dev.sheaf.server.catalog.Proposal;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.log.Log;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/// The one way in which this node changes the catalog.
public final class Committer {
  private final Log log;
  private final CurrentCatalog catalog;
  private final UUID node;
  private final InstantSource clock;

  public Committer(Log log, CurrentCatalog catalog, UUID node, InstantSource clock) {
    this.clock = clock;
    this.log = log;
    this.catalog = catalog;
    this.node = node;
  }

  /// Returns once the entry is durable and visible.
  ///
  /// @return the id of the write that the entry began, if it began one
  /// @throws SheafException if the entry was refused
  public long commit(Entry entry) {
    return ((Outcome.Applied) propose(entry)).writeId();
  }

  /// Like [#commit], but returns false if the entry's label had committed before.
  boolean commitOnce(Entry.Commit entry) {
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

  /// Aborts what this node was writing when it last stopped. Call it before any new write.
  public void abortOpenWrites() {
    for (OpenWrite write : catalog.get().writes().values()) {
      if (write.node().equals(node)) {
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
              Entry.Abort _,
              Entry.Expire _,
              Entry.ForgetFiles _ ->
              Log.Purpose.FREES_SPACE;
          case Entry.Change(_, _, TableChange.DropPartitions _) -> Log.Purpose.FREES_SPACE;
          default -> Log.Purpose.ORDINARY;
        };
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    byte[] answer =
        log.append(EntryFormat.encode(new Proposal(UUID.randomUUID(), now, entry)), purpose);
    Outcome outcome = EntryFormat.decodeOutcome(ByteBuffer.wrap(answer));
    if (outcome instanceof Outcome.Refused(ErrorCode code, String message)) {
      throw new SheafException(code, message);
    }
    return outcome;
  }
}
