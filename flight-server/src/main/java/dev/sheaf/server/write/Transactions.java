package dev.sheaf.server.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.load.LoadResult;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Starts the writes of statements, and commits them.
public final class Transactions {
  /// A tablet with more rowsets than this is ahead of compaction, and its writers are slowed.
  public static final int MANY_ROWSETS = 64;

  private static final Duration DELAY_PER_ROWSET = Duration.ofMillis(4);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(2);

  private final Committer committer;
  private final BufferQuota quota;
  private final PartitionLocks locks;
  private final Publisher publisher;
  private final MemoryBudget budget;
  private final LongConsumer flushSoon;
  private final WriteOptions options;
  private final GroupCommit groups;

  public Transactions(
      Committer committer,
      BufferQuota quota,
      PartitionLocks locks,
      Publisher publisher,
      WorkerPool pool,
      MemoryBudget budget,
      LongConsumer flushSoon,
      WriteOptions options) {
    this.committer = committer;
    this.quota = quota;
    this.locks = locks;
    this.publisher = publisher;
    this.budget = budget;
    this.flushSoon = flushSoon;
    this.options = options;
    this.groups = new GroupCommit(locks, pool, this::publishGroup);
  }

  public Transaction begin(long tableId) {
    return new Transaction(committer, quota, options, tableId, null);
  }

  /// A write to a new table, which nobody sees before the commit.
  public Transaction create(Entry.NewTable table, boolean replaces, long ownerId) {
    Registration write =
        new Registration(
            committer,
            Entry.By.of(ownerId, new Entry.BeginTable(committer.node(), table, replaces)));
    long tableId = requireNonNull(committer.catalog().writes().get(write.id())).tableId();
    return new Transaction(committer, quota, options, tableId, write);
  }

  /// The table that a transaction writes to, as it is now.
  public TableState tableOf(Transaction transaction) {
    return Committer.present(committer.catalog(), transaction.tableId());
  }

  /// Makes the whole write durable and visible.
  ///
  /// @param held the locks that the statement took before it read, which are released here
  /// @param checkpoint runs while it waits, and gives up by throwing
  /// @return false if its label had committed before, so that it had no effect
  public boolean commit(
      StagedWrite write,
      PartitionLocks.@Nullable Lease held,
      Workspace workspace,
      Runnable checkpoint) {
    boolean isNew = true;
    if (held == null && write.isSmall()) {
      groups.commit(write, checkpoint);
    } else {
      committer.replicate(
          tableOf(write.transaction()), StagedWrite.segmentsOf(write.loads()), checkpoint);
      try (var _ = held == null ? locks.acquire(write.claim(), checkpoint) : held) {
        isNew = publisher.publish(List.of(write), write.transaction(), workspace, checkpoint);
      }
    }
    Catalog now = committer.catalog();
    TableState table = now.tables().get(write.transaction().tableId());
    if (table != null) {
      if (quota.isFilling(now, table)) {
        flushSoon.accept(table.id());
      }
      waitForCompaction(table, write);
    }
    return isNew;
  }

  private void publishGroup(List<StagedWrite> writes) {
    try (Transaction own = begin(writes.getFirst().transaction().tableId());
        MemoryScope memory = budget.newScope()) {
      var _ = publisher.publish(writes, own, new Workspace(memory, Kernels.BEST), () -> {});
    }
  }

  /// The delay grows until writers go at the pace of compaction.
  private static void waitForCompaction(TableState table, StagedWrite write) {
    int rowsets = 0;
    for (LoadResult.NewPart part : write.parts()) {
      PartitionState partition = table.partitions().get(part.tablet().partition().id());
      if (partition != null && part.tablet().bucket() < partition.partition().buckets()) {
        rowsets = Math.max(rowsets, partition.rowsets(part.tablet().bucket()).size());
      }
    }
    if (rowsets > MANY_ROWSETS) {
      Uninterruptibles.sleepUninterruptibly(
          Comparators.min(DELAY_PER_ROWSET.multipliedBy(rowsets - MANY_ROWSETS), LONGEST_DELAY));
    }
  }
}
