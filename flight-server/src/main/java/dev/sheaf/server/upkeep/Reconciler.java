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
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;

/// Makes a lone node's segment folder match the catalog. Nothing else deletes a segment, and this
/// deletes only what an entry has freed, never what merely looks unused.
public final class Reconciler {
  private final CurrentCatalog catalog;
  private final Committer committer;
  private final SegmentStore store;

  /// Freed files that are being kept for a reader, each with the index of the entry that freed it.
  private final Map<SegmentId, Long> spared = new HashMap<>();

  /// The last entry whose files have been deleted or spared.
  private long doneThrough = -1;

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
  public synchronized void deleteFreedFiles() {
    long through = catalog.oldestIndexInUse();
    NavigableMap<Long, FreedFiles> freed = catalog.get().freed();
    Set<Long> aborted = new HashSet<>();
    freed
        .subMap(doneThrough, false, through, true)
        .forEach(
            (index, files) -> {
              files.segments().forEach(segment -> spared.put(segment, index));
              aborted.addAll(files.writeIds());
            });
    for (SegmentId segment : List.copyOf(spared.keySet())) {
      if (!catalog.isKept(segment)) {
        store.delete(segment);
        spared.remove(segment);
      }
    }
    if (!aborted.isEmpty()) {
      store.list().stream().filter(id -> aborted.contains(id.writeId())).forEach(store::delete);
    }
    doneThrough = through;
    // The log remembers a spared file, in case the node stops before its reader does.
    long forgotten = spared.isEmpty() ? through : Collections.min(spared.values()) - 1;
    if (!freed.isEmpty() && freed.firstKey() <= forgotten) {
      store.syncFolder();
      committer.commit(new Entry.ForgetFiles(forgotten));
    }
  }
}
