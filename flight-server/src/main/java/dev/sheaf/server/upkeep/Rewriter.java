package dev.sheaf.server.upkeep;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.vitals.Measure;
import dev.sheaf.server.vitals.Vitals;
import dev.sheaf.server.write.Committer;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartitionLocks;
import dev.sheaf.server.write.Registration;
import dev.sheaf.store.compaction.Merge;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.write.TabletWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/// Runs flushes and compactions. It takes no lock until it has written everything, so writes and
/// queries go on meanwhile.
public final class Rewriter {
  /// All rewrites together take one part in this many of the budget.
  private static final int BUDGET_PARTS = 6;

  private final CurrentCatalog catalog;
  private final Committer committer;
  private final PartitionLocks locks;
  private final SegmentStore store;
  private final MemoryBudget budget;
  private final int threads;
  private final Semaphore slots;
  private final long bytesPerSlot;
  private final Vitals vitals;

  public Rewriter(
      CurrentCatalog catalog,
      Committer committer,
      PartitionLocks locks,
      SegmentStore store,
      MemoryBudget budget,
      int threads,
      Vitals vitals) {
    this.vitals = vitals;
    this.catalog = catalog;
    this.committer = committer;
    this.locks = locks;
    this.store = store;
    this.budget = budget;
    this.threads = Math.max(2, threads);
    this.slots = new Semaphore(this.threads, true);
    this.bytesPerSlot = budget.limit() / BUDGET_PARTS / this.threads;
  }

  /// Does the jobs that `chooser` finds in the table, and commits them together.
  ///
  /// @param onAllCores false to keep to the calling thread
  /// @param checkpoint runs often, and may wait, or give up by throwing
  /// @return whether there was anything to do
  boolean run(
      long tableId,
      Function<TableState, List<Job>> chooser,
      boolean onAllCores,
      Runnable checkpoint) {
    try (CurrentCatalog.Pin pin = catalog.pin();
        MemoryScope memory = budget.newScope()) {
      TableState table = Committer.present(pin.catalog(), tableId);
      Workspace workspace = new Workspace(memory, Kernels.BEST);
      Merge.Limits limits = limits(table);
      List<JobRun> runs =
          chooser.apply(table).stream()
              .map(job -> new JobRun(table, job, store, limits, workspace))
              .filter(run -> !run.isNeedless())
              .toList();
      if (runs.isEmpty()) {
        return false;
      }
      Runnable whileWanted =
          () -> {
            var _ = Committer.present(catalog.get(), tableId);
            checkpoint.run();
          };
      try (Registration write = new Registration(committer, tableId)) {
        Crew.withOwnThreads(onAllCores ? threads : 1)
            .run(tasks(table, runs, write, whileWanted, workspace), whileWanted);
        store.syncFolder();
        Map<SegmentInfo, TabletId> written = new HashMap<>();
        runs.forEach(run -> written.putAll(run.written()));
        committer.replicate(table, written, whileWanted);
        commit(table, runs, write, whileWanted, workspace);
      }
      vitals.add(Measure.REWRITES, runs.size());
      vitals.add(Measure.BYTES_REWRITTEN, runs.stream().mapToLong(JobRun::bytes).sum());
      return true;
    }
  }

  /// Writes the buffered rows of a table that is in no catalog as segments of another's write.
  ///
  /// @return by bucket
  public Map<Integer, List<Part>> flushApart(
      TableState table,
      TabletId tablet,
      Rowset rowset,
      Registration write,
      Workspace workspace,
      Runnable checkpoint) {
    JobRun run =
        new JobRun(table, new Job(tablet, List.of(rowset)), store, limits(table), workspace);
    tasks(table, List.of(run), write, checkpoint, workspace).forEach(Runnable::run);
    return run.finish(table, workspace).orElseThrow().parts();
  }

  private List<Runnable> tasks(
      TableState table,
      List<JobRun> runs,
      Registration write,
      Runnable checkpoint,
      Workspace workspace) {
    TabletWriter writer = new TabletWriter(store, table.schema(), Crew.ALONE, checkpoint);
    List<Runnable> tasks = new ArrayList<>();
    for (JobRun run : runs) {
      for (int index = 0; index < run.sliceCount(); index++) {
        int slice = index;
        tasks.add(
            () -> {
              slots.acquireUninterruptibly();
              try {
                run.write(slice, writer, write::nextSegmentId, checkpoint, workspace);
              } finally {
                slots.release();
              }
            });
      }
    }
    return tasks;
  }

  private void commit(
      TableState basis,
      List<JobRun> runs,
      Registration write,
      Runnable checkpoint,
      Workspace workspace) {
    PartitionLocks.Claim claim =
        PartitionLocks.Claim.of(basis.id(), Lists.transform(runs, JobRun::partitionId));
    try (var _ = locks.acquire(claim, checkpoint)) {
      TableState now = Committer.present(catalog.get(), basis.id());
      if (now.epochs().buckets() != basis.epochs().buckets()) {
        throw new SheafException(ErrorCode.CONFLICT, "The table's buckets changed meanwhile");
      }
      List<TableChange.Replacement> replacements = new ArrayList<>();
      Map<Long, Long> revisions = new HashMap<>();
      List<SegmentId> unused = new ArrayList<>();
      for (JobRun run : runs) {
        run.finish(now, workspace)
            .ifPresentOrElse(
                replacement -> {
                  replacements.add(replacement);
                  revisions.put(run.partitionId(), now.partition(run.partitionId()).revision());
                },
                () -> run.written().keySet().forEach(segment -> unused.add(segment.id())));
      }
      TableChange change = new TableChange.Rewrite(basis.epochs(), replacements, revisions, unused);
      committer.commit(new Entry.Commit(write.id(), basis.id(), change, ""));
    }
  }

  /// A slice is planned at half of its memory, since buffers grow by doubling.
  private Merge.Limits limits(TableState table) {
    long bytesPerRow = Long.BYTES;
    for (ColumnDefinition column : table.definition().columns()) {
      double average = table.statistics().column(column.id()).averageBytes();
      bytesPerRow +=
          (long) average + (column.type().physical() == PhysicalType.BYTES ? Views.BYTES : 1);
    }
    long rows = bytesPerSlot / 2 / TabletWriter.bytesToWrite(table.schema(), 1, bytesPerRow);
    return new Merge.Limits(
        Math.clamp(rows, 1, TabletWriter.MAX_SEGMENT_ROWS / 4 * 3), bytesPerSlot);
  }
}
