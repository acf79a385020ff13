package dev.sheaf.server.write;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.EntryFormat;
import dev.sheaf.server.catalog.OpenWrite;
import dev.sheaf.server.catalog.Outcome;
import dev.sheaf.server.catalog.Proposal;
import dev.sheaf.server.log.Log;
import java.nio.ByteBuffer;
import java.util.UUID;

/// The one way in which this node changes the catalog.
public final class Committer {
  private final Log log;
  private final CurrentCatalog catalog;
  private final UUID node;

  public Committer(Log log, CurrentCatalog catalog, UUID node) {
    this.log = log;
    this.catalog = catalog;
    this.node = node;
  }

  /// Returns once the entry is durable and visible.
  ///
  /// @return the id of the write that the entry began, if it began one
  /// @throws SheafException if the entry was refused
  public long commit(Entry entry) {
    Log.Purpose purpose =
        switch (entry) {
          case Entry.DropDatabase _, Entry.DropTable _, Entry.Abort _, Entry.ForgetFiles _ ->
              Log.Purpose.FREES_SPACE;
          default -> Log.Purpose.ORDINARY;
        };
    byte[] answer = log.append(EntryFormat.encode(new Proposal(UUID.randomUUID(), entry)), purpose);
    return switch (EntryFormat.decodeOutcome(ByteBuffer.wrap(answer))) {
      case Outcome.Applied(long writeId) -> writeId;
      case Outcome.Refused(ErrorCode code, String message) ->
          throw new SheafException(code, message);
    };
  }

  /// Aborts what this node was writing when it last stopped. Call it before any new write.
  public void abortOpenWrites() {
    for (OpenWrite write : catalog.get().writes().values()) {
      if (write.node().equals(node)) {
        commit(new Entry.Abort(write.id()));
      }
    }
  }

  Catalog catalog() {
    return catalog.get();
  }

  UUID node() {
    return node;
  }
}
