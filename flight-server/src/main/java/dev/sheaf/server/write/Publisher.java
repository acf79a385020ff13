package dev.sheaf.server.write;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.load.LoadTarget;
import dev.sheaf.server.load.Loader;
import dev.sheaf.server.load.RowMerging;
import dev.sheaf.server.log.Log;
import dev.sheaf.store.keys.KeyResolution;
import dev.sheaf.store.keys.KeyRule;
import dev.sheaf.store.keys.Verdict;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;

/// The last step of a write, under its locks: finds the rows that its keys supersede, merges those
/// that must be, and commits it all in one entry.
public final class Publisher {
  /// A commit's deletions go ahead of it in entries of about this size, if they are larger.
  private static final long DELETION_BYTES = Log.MAX_ENTRY_BYTES / 4;

  private static final int BYTES_PER_DELETION = 32;

  private final CurrentCatalog catalog;
  private final Committer committer;
  private final SegmentStore store;
  private final Loader loader;
  private final WorkerPool pool;
  private final UniqueIndexes uniqueIndexes;
  private final Followers followers;

  public Publisher(
      CurrentCatalog catalog,
      Committer committer,
      SegmentStore store,
      Loader loader,
      WorkerPool pool,
      UniqueIndexes uniqueIndexes,
      Followers followers) {
    this.followers = followers;
    this.uniqueIndexes = uniqueIndexes;
    this.catalog = catalog;
    this.committer = committer;
    this.store = store;
    this.loader = loader;
    this.pool = pool;
  }

  /// Commits the writes as one version.
  ///
  /// @param writes alike in their table, their key rule and the columns that they omit
  /// @param transaction the one that commits. It is the write's own if that has registered
  /// @param checkpoint runs between steps, and gives up by throwing
  /// @return false if the write's label had committed before
  boolean publish(
      List<StagedWrite> writes, Transaction transaction, Workspace workspace, Runnable checkpoint) {
    return uniqueIndexes.throughGate(
        transaction.tableId(),
        checkpoint,
        () -> resolveAndCommit(writes, transaction, workspace, checkpoint));
  }

  private boolean resolveAndCommit(
      List<StagedWrite> writes, Transaction transaction, Workspace workspace, Runnable checkpoint) {
    StagedWrite first = writes.getFirst();
    try (CurrentCatalog.Pin pin = catalog.pin()) {
      TableState table = Committer.present(pin.catalog(), transaction.tableId());
      WriteDraft draft = new WriteDraft(table, writes);
      KeyRule rule = first.keys();
      if (rule != null) {
        List<PartRange> merged =
            draft.accept(resolve(draft.resolutions(rule, store, workspace), workspace, checkpoint));
        if (!merged.isEmpty()) {
          Transaction.Staging load =
              merge(table, merged, first.omitted(), transaction, workspace, checkpoint);
          committer.replicate(table, StagedWrite.segmentsOf(List.of(load)), checkpoint);
          draft.add(load);
        }
      }
      TableChange.Write change = draft.build();
      // A retry that raced with its first try would otherwise clash with its own rows.
      if (first.label().isEmpty() || !pin.catalog().hasCommitted(first.label(), table.table())) {
        uniqueIndexes.check(table, change, workspace, checkpoint);
      }
      checkpoint.run();
      if (change.statements().isEmpty()
          && first.label().isEmpty()
          && transaction.writeId() == Entry.NO_WRITE) {
        return true;
      }
      List<Entry.FillView> views =
          followers.stage(pin.catalog(), change, first, transaction, workspace, checkpoint);
      change = sendDeletionsAhead(change, transaction);
      Entry commit = new Entry.Commit(transaction.writeId(), table.id(), change, first.label());
      if (!table.definition().uniqueIndexes().isEmpty()) {
        commit = new Entry.Checked(table.id(), table.stamp(), commit);
      }
      return committer.commitOnce(views.isEmpty() ? commit : new Entry.WithViews(commit, views));
    }
  }

  private Verdict resolve(
      List<KeyResolution> resolutions, Workspace workspace, Runnable checkpoint) {
    Verdict verdict = new Verdict();
    List<Runnable> tasks = new ArrayList<>();
    boolean isLarge = false;
    for (KeyResolution resolution : resolutions) {
      isLarge |= resolution.isOfSegments();
      for (int index = 0; index < resolution.sliceCount(); index++) {
        int slice = index;
        tasks.add(() -> verdict.add(resolution.resolve(slice, workspace)));
      }
    }
    Crew.withOwnThreads(isLarge ? pool.threads() : 1).run(tasks, checkpoint);
    return verdict;
  }

  /// Loads one row for each key of `rows`.
  private Transaction.Staging merge(
      TableState table,
      List<PartRange> rows,
      Set<Integer> omitted,
      Transaction transaction,
      Workspace workspace,
      Runnable checkpoint) {
    Flow flow =
        new PipelineGraph()
            .from(TableScan.withRowIds(store, table.schema(), rows, workspace), new Profile());
    Transaction.Staging load = transaction.newLoad(table);
    Table writable =
        new Table(
            table.id(), table.table().database(), table.definition(), table.writablePartitions());
    loader.add(
        RowMerging.add(flow, table.definition(), omitted, workspace),
        new LoadTarget(writable, table.schema(), List.of()),
        load,
        pool.crew(pool.threads()),
        workspace);
    run(flow.graph(), pool, checkpoint);
    return load;
  }

  static void run(PipelineGraph graph, WorkerPool pool, Runnable checkpoint) {
    await(pool.prepare(graph, pool.threads()), checkpoint);
  }

  /// Starts it, and returns or fails only once it has ended.
  static void await(Execution execution, Runnable checkpoint) {
    CountDownLatch ended = new CountDownLatch(1);
    CompletableFuture<Void> result = execution.start().whenComplete((_, _) -> ended.countDown());
    try {
      PartitionLocks.await(ended, checkpoint);
    } catch (RuntimeException e) {
      execution.fail(e);
    }
    try {
      result.join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
  }

  private TableChange.Write sendDeletionsAhead(TableChange.Write change, Transaction transaction) {
    List<TableChange.Deletion> left = new ArrayList<>();
    long bytes = 0;
    for (TableChange.Deletion deletion : change.deletions()) {
      left.add(deletion);
      bytes += BYTES_PER_DELETION + deletion.rows().serializedSizeInBytes();
      if (bytes > DELETION_BYTES) {
        committer.commit(new Entry.StageDeletions(transaction.register().id(), left));
        left = new ArrayList<>();
        bytes = 0;
      }
    }
    return change.with(left, change.summary());
  }
}
