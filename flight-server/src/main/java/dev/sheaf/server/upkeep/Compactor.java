package dev.sheaf.server.upkeep;

import com.google.common.collect.Lists;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.write.BufferQuota;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.PartitionLocks;
import dev.sheaf.server.write.Transactions;
import dev.sheaf.store.compaction.CompactionPolicy;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/// Flushes and compacts tables: when it is due, and when a statement asks. A table has one flush
/// and one compaction at a time.
public final class Compactor {
  /// A partition that has had no write for this long is tidied more eagerly.
  private static final Duration QUIET = Duration.ofSeconds(2);

  /// An automatic compaction commits after about this much, so that its results come as it goes.
  private static final long ROUND_BYTES = 128 << 20;

  private static final int ROUND_JOBS = 256;

  private final Committer committer;
  private final Rewriter rewriter;
  private final BufferQuota quota;
  private final Activity activity;
  private final Duties duties;
  private final InstantSource clock;

  /// Each table has a pseudo-partition for each kind of work.
  private final PartitionLocks turns = new PartitionLocks();

  private final AtomicInteger waitingStatements = new AtomicInteger();

  private enum Work {
    FLUSH,
    COMPACTION
  }

  /// Whether statements are running, which automatic compaction yields to.
  public interface Activity {
    boolean isIdleFor(Duration time);
  }

  public Compactor(
      Committer committer,
      Rewriter rewriter,
      BufferQuota quota,
      Activity activity,
      Duties duties,
      InstantSource clock) {
    this.duties = duties;
    this.committer = committer;
    this.rewriter = rewriter;
    this.quota = quota;
    this.activity = activity;
    this.clock = clock;
  }

  /// Flushes every row that the table had when this was called, and merges each tablet of the
  /// partitions: all its rowsets, or if `cumulative`, all but a larger first one.
  public void compact(
      long tableId, List<Partition> partitions, boolean cumulative, Runnable checkpoint) {
    Set<Long> ids = Set.copyOf(Lists.transform(partitions, Partition::id));
    ToIntFunction<List<CompactionPolicy.Candidate>> first =
        cumulative ? CompactionPolicy::firstAfterBase : _ -> 0;
    // The first round may only get as far as moving strays, or sorting rows in a new order.
    force(
        tableId,
        table -> isInFlux(table, ids),
        partition -> ids.contains(partition.id()),
        first,
        checkpoint);
  }

  /// Rewrites what does not fit the table's definition, such as segments that lack a new index.
  public void bringUpToDate(long tableId, Runnable checkpoint) {
    force(tableId, _ -> false, _ -> true, List::size, checkpoint);
  }

  void flush(long tableId, boolean onAllCores, Runnable checkpoint) {
    try (var _ = turn(tableId, Work.FLUSH, checkpoint)) {
      TableState table = Committer.present(committer.catalog(), tableId);
      if (!table.unflushed().isEmpty()) {
        committer.commit(
            new Entry.Change(tableId, new TableChange.Seal(List.copyOf(table.unflushed()))));
        var _ = rewriter.run(tableId, state -> new Jobs(state).flushes(), onAllCores, checkpoint);
        quota.releaseUnused();
      }
    }
  }

  /// Does one round of what the policy finds due, and returns whether there was anything.
  boolean compactDue(long tableId, Runnable checkpoint) {
    try (var _ = turn(tableId, Work.COMPACTION, checkpoint)) {
      Pace pace = new Pace(() -> mayYield(tableId), checkpoint);
      return rewriter.run(tableId, this::ownJobs, /* onAllCores= */ false, pace);
    }
  }

  /// On any node.
  boolean hasDueJobs(TableState table) {
    return dueJobs(table).findAny().isPresent();
  }

  /// Whether nothing more can come due in the table unless it changes.
  boolean isQuiet(TableState table) {
    return table.partitions().values().stream().allMatch(this::isQuiet);
  }

  private void force(
      long tableId,
      Predicate<TableState> needsTwoRounds,
      Predicate<PartitionState> partitions,
      ToIntFunction<List<CompactionPolicy.Candidate>> firstToMerge,
      Runnable checkpoint) {
    waitingStatements.incrementAndGet();
    try {
      flush(tableId, /* onAllCores= */ true, checkpoint);
      try (var _ = turn(tableId, Work.COMPACTION, checkpoint)) {
        int rounds = needsTwoRounds.test(Committer.present(committer.catalog(), tableId)) ? 2 : 1;
        Function<TableState, List<Job>> chooser =
            table ->
                table
                    .visiblePartitions()
                    .filter(partitions)
                    .flatMap(
                        partition -> new Jobs(table).compactions(partition, firstToMerge).stream())
                    .toList();
        for (int round = 0; round < rounds; round++) {
          var _ = rewriter.run(tableId, chooser, /* onAllCores= */ true, checkpoint);
        }
      }
    } finally {
      waitingStatements.decrementAndGet();
    }
  }

  private static boolean isInFlux(TableState table, Set<Long> ids) {
    return table
        .visiblePartitions()
        .filter(partition -> ids.contains(partition.id()))
        .anyMatch(partition -> !new Jobs(table).compactions(partition, List::size).isEmpty());
  }

  private Stream<Job> dueJobs(TableState table) {
    return table
        .visiblePartitions()
        .flatMap(
            partition -> {
              CompactionPolicy policy =
                  isQuiet(partition) ? CompactionPolicy.QUIET : CompactionPolicy.BUSY;
              return new Jobs(table).compactions(partition, policy::firstToMerge).stream();
            });
  }

  /// Those with the most rowsets first.
  private List<Job> ownJobs(TableState table) {
    List<Job> due =
        dueJobs(table)
            .filter(job -> duties.compacts(table, job.tablet()))
            .sorted(Comparator.comparingInt((Job job) -> job.rowsets().size()).reversed())
            .toList();
    int count = 0;
    for (long bytes = 0; count < Math.min(due.size(), ROUND_JOBS) && bytes < ROUND_BYTES; count++) {
      bytes += due.get(count).bytes();
    }
    return due.subList(0, count);
  }

  private boolean isQuiet(PartitionState partition) {
    return partition.changedAt().plus(QUIET).isBefore(clock.instant());
  }

  /// Not once it has fallen behind, or a statement is waiting for it.
  private boolean mayYield(long tableId) {
    return waitingStatements.get() == 0
        && !activity.isIdleFor(Pace.LONGEST_REST)
        && committer.catalog().tableState(tableId).stream()
            .flatMap(TableState::visiblePartitions)
            .allMatch(partition -> Jobs.mostRowsets(partition) < Transactions.MANY_ROWSETS / 2);
  }

  private PartitionLocks.Lease turn(long tableId, Work work, Runnable checkpoint) {
    return turns.acquire(
        PartitionLocks.Claim.of(tableId, Set.of((long) work.ordinal())), checkpoint);
  }
}
