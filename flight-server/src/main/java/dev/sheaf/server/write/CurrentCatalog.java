package dev.sheaf.server.write;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.EntryFormat;
import dev.sheaf.server.catalog.Proposal;
import dev.sheaf.server.catalog.SnapshotFormat;
import dev.sheaf.server.log.LogState;
import dev.sheaf.store.segment.SegmentId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/// The catalog as of the last entry that this node applied, and the older versions still in use.
public final class CurrentCatalog implements LogState {
  /// How many leases each version has, by its index.
  private final NavigableMap<Long, Integer> pins = new TreeMap<>();

  private final Multiset<SegmentId> kept = ConcurrentHashMultiset.create();

  /// The versions that [#kept] files are of.
  private final TreeMultiset<Long> keptFrom = TreeMultiset.create();

  private volatile Catalog catalog = Catalog.INITIAL;
  private final List<Runnable> accessWatchers = new CopyOnWriteArrayList<>();

  /// Runs `watcher`, on a thread of its own, after each change of accounts or rights.
  public void watchAccess(Runnable watcher) {
    accessWatchers.add(watcher);
  }

  /// The latest version, whose files may be deleted at any time. To read them, [#pin] it.
  public Catalog get() {
    return catalog;
  }

  /// The latest version, which has every write that has been acknowledged.
  public synchronized Pin pin() {
    Catalog pinned = catalog;
    pins.merge(pinned.index(), 1, Integer::sum);
    return new Pin(pinned);
  }

  /// No lease, now or later, is of a version before this index.
  public synchronized long oldestIndexInUse() {
    return pins.isEmpty() ? catalog.index() : pins.firstKey();
  }

  /// Likewise, but also for the versions that kept files are of, since other nodes know only this.
  public synchronized long oldestIndexKept() {
    return keptFrom.isEmpty()
        ? oldestIndexInUse()
        : Math.min(oldestIndexInUse(), keptFrom.elementSet().first());
  }

  /// Whether a file is to stay though no version in use names it. Ask after [#oldestIndexInUse].
  public boolean isKept(SegmentId segment) {
    return kept.contains(segment);
  }

  @Override
  public byte[] apply(long index, ByteBuffer entry) {
    Proposal proposal = EntryFormat.decodeProposal(entry);
    Catalog next = catalog.apply(index, proposal);
    advanceTo(next);
    return EntryFormat.encode(next.outcomes().of(proposal.id()).orElseThrow());
  }

  @Override
  public Image capture() {
    Catalog captured = catalog;
    return out -> SnapshotFormat.write(captured, out);
  }

  @Override
  public void restore(InputStream image) throws IOException {
    advanceTo(SnapshotFormat.read(image));
  }

  private void advanceTo(Catalog next) {
    boolean isRevised = next.access().revision() != catalog.access().revision();
    catalog = next;
    if (isRevised) {
      accessWatchers.forEach(
          watcher -> Thread.ofPlatform().name("sheaf-access").daemon().start(watcher));
    }
  }

  private synchronized void release(List<SegmentId> segments, long index) {
    segments.forEach(kept::remove);
    keptFrom.remove(index);
  }

  /// A lease on one version of the catalog. Its files stay until the lease is closed.
  public final class Pin implements AutoCloseable {
    private final Catalog pinned;
    private boolean closed;

    private Pin(Catalog pinned) {
      this.pinned = pinned;
    }

    public Catalog catalog() {
      return pinned;
    }

    /// Keeps some of its files beyond its own end, until the result has been run, once.
    public Runnable keep(List<SegmentId> segments) {
      kept.addAll(segments);
      synchronized (CurrentCatalog.this) {
        keptFrom.add(pinned.index());
      }
      long index = pinned.index();
      CurrentCatalog owner = CurrentCatalog.this;
      return () -> owner.release(segments, index);
    }

    @Override
    public void close() {
      synchronized (CurrentCatalog.this) {
        if (!closed) {
          closed = true;
          pins.computeIfPresent(pinned.index(), (_, count) -> count == 1 ? null : count - 1);
        }
      }
    }
  }
}
