package dev.sheaf.server.write;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.segment.SegmentStore;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/// Keeps tables to their unique indexes. Every write commits through its table's gate, which it has
/// to itself if there is such an index, and so does the making of one. So what was checked is still
/// true at the commit. The gate is taken after any locks on partitions. It is this node's alone, so
/// a checked entry also names the state that it was checked against.
public final class UniqueIndexes {
  private static final Duration CHECK_EVERY = Duration.ofMillis(50);

  private final CurrentCatalog catalog;
  private final PartitionLocks locks;
  private final SegmentStore store;
  private final WorkerPool pool;
  private final LoadingCache<Long, ReadWriteLock> gates =
      CacheBuilder.newBuilder()
          .weakValues()
          .build(CacheLoader.from(() -> new ReentrantReadWriteLock()));

  public UniqueIndexes(
      CurrentCatalog catalog, PartitionLocks locks, SegmentStore store, WorkerPool pool) {
    this.locks = locks;
    this.catalog = catalog;
    this.store = store;
    this.pool = pool;
  }

  /// Commits `entry`, which gives a table the `definition`, unless its rows break an index that is
  /// new in it.
  public void redefine(
      long tableId,
      TableDefinition definition,
      Entry entry,
      Consumer<Entry> commit,
      Workspace workspace,
      Runnable checkpoint) {
    Set<String> known = uniqueNames(Committer.present(catalog.get(), tableId).definition());
    List<IndexDefinition> added =
        definition.uniqueIndexes().stream().filter(index -> !known.contains(index.name())).toList();
    if (added.isEmpty()) {
      commit.accept(entry);
      return;
    }
    var _ =
        alone(
            tableId,
            gates.getUnchecked(tableId),
            checkpoint,
            () -> {
              try (CurrentCatalog.Pin pin = catalog.pin()) {
                TableState table = Committer.present(pin.catalog(), tableId);
                RepeatSearch search = new RepeatSearch(store, pool, table, workspace, checkpoint);
                List<PartRange> all =
                    rowsOf(
                        table,
                        new ChangedRows(table, TableChange.Write.NOTHING),
                        ChangedRows.Kind.AFTER);
                added.forEach(index -> search.refuseRepeats(index, all, List.of()));
                commit.accept(new Entry.Checked(tableId, table.stamp(), entry));
              }
              return true;
            });
  }

  /// Runs `publish`, which must read the table, [#check] its change and commit it.
  boolean throughGate(long tableId, Runnable checkpoint, BooleanSupplier publish) {
    ReadWriteLock gate = gates.getUnchecked(tableId);
    lock(gate.readLock(), checkpoint);
    try {
      if (Committer.present(catalog.get(), tableId).definition().uniqueIndexes().isEmpty()) {
        return publish.getAsBoolean();
      }
    } finally {
      gate.readLock().unlock();
      // The cache forgets a gate that nothing refers to, and its locks do not.
      Reference.reachabilityFence(gate);
    }
    return alone(tableId, gate, checkpoint, publish);
  }

  /// Fails if the change would leave two rows alike in an index.
  void check(TableState table, TableChange.Write change, Workspace workspace, Runnable checkpoint) {
    if (table.definition().uniqueIndexes().isEmpty() || change.additions().isEmpty()) {
      return;
    }
    ChangedRows rows = new ChangedRows(table, change);
    List<PartRange> added = rowsOf(table, rows, ChangedRows.Kind.ADDED);
    List<PartRange> all = rowsOf(table, rows, ChangedRows.Kind.AFTER);
    RepeatSearch search = new RepeatSearch(store, pool, table, workspace, checkpoint);
    for (IndexDefinition index : table.definition().uniqueIndexes()) {
      search.refuseRepeats(index, all, search.filtersFor(index, added));
    }
  }

  /// A hidden partition has rows only once this write gives it some.
  private static List<PartRange> rowsOf(TableState table, ChangedRows rows, ChangedRows.Kind kind) {
    return table.writablePartitions().list().stream()
        .flatMap(each -> rows.of(kind, each.id()).stream())
        .toList();
  }

  private static Set<String> uniqueNames(TableDefinition table) {
    return Set.copyOf(Lists.transform(table.uniqueIndexes(), IndexDefinition::name));
  }

  /// Other nodes' checks queue under the table's negated id.
  private boolean alone(
      long tableId, ReadWriteLock gate, Runnable checkpoint, BooleanSupplier work) {
    lock(gate.writeLock(), checkpoint);
    try (var _ = locks.acquire(PartitionLocks.Claim.ofAll(-tableId), checkpoint)) {
      return work.getAsBoolean();
    } finally {
      gate.writeLock().unlock();
      Reference.reachabilityFence(gate);
    }
  }

  private static void lock(Lock lock, Runnable checkpoint) {
    while (!Uninterruptibles.tryLockUninterruptibly(lock, CHECK_EVERY)) {
      checkpoint.run();
    }
  }
}
