package dev.sheaf.server.upkeep;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.FreedFiles;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentStore;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/// Makes the segment folder match the catalog. Nothing else deletes a segment, and this deletes
/// only what an entry has freed, never what merely looks unused.
public final class Reconciler {
  private final CurrentCatalog catalog;
  private final Committer committer;
  private final SegmentStore store;

  public Reconciler(CurrentCatalog catalog, Committer committer, SegmentStore store) {
    this.catalog = catalog;
    this.committer = committer;
    this.store = store;
  }

  /// Refuses a folder with a segment of a write that the log has not heard of. The log has then
  /// lost entries, and going on would hide that.
  public static void checkLogCovers(SegmentStore store, Catalog catalog) {
    for (SegmentId segment : store.list()) {
      if (segment.writeId() >= catalog.nextId()) {
        throw new SheafException(
            ErrorCode.CORRUPT_DATA,
            "The segment %s is newer than the log, so the log has lost entries"
                .formatted(store.pathOf(segment)));
      }
    }
  }

  /// Deletes the freed files that no reader can see.
  synchronized void deleteFreedFiles() {
    long through = catalog.oldestIndexInUse();
    Collection<FreedFiles> freed = catalog.get().freed().headMap(through, true).values();
    if (freed.isEmpty()) {
      return;
    }
    Set<Long> aborted = new HashSet<>();
    for (FreedFiles files : freed) {
      files.segments().forEach(store::delete);
      aborted.addAll(files.writeIds());
    }
    if (!aborted.isEmpty()) {
      store.list().stream().filter(id -> aborted.contains(id.writeId())).forEach(store::delete);
    }
    store.syncFolder();
    committer.commit(new Entry.ForgetFiles(through));
  }
}
