package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.query.RunContext;
import dev.sheaf.server.upkeep.Archive;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartitionLocks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// The statements that hold some of the node's memory or files.
public final class RunningStatements implements AutoCloseable {
  private final CurrentCatalog catalog;
  private final MemoryBudget budget;
  private final Archive archive;
  private final PartitionLocks locks;
  private final InstantSource clock;
  private final Set<Run> running = new HashSet<>();
  private boolean closed;
  private long lastEndNanos = System.nanoTime();

  public RunningStatements(
      CurrentCatalog catalog,
      MemoryBudget budget,
      Archive archive,
      PartitionLocks locks,
      InstantSource clock) {
    this.catalog = catalog;
    this.budget = budget;
    this.archive = archive;
    this.locks = locks;
    this.clock = clock;
  }

  /// The latest catalog, for what reads no rows.
  Catalog catalog() {
    return catalog.get();
  }

  MemoryScope newScope() {
    return budget.newScope();
  }

  synchronized Run begin(Settings settings, Cancellation cancellation) {
    if (closed) {
      throw stopping();
    }
    cancellation.check();
    Run run = new Run(settings, cancellation);
    running.add(run);
    return run;
  }

  public synchronized boolean isIdleFor(Duration time) {
    return running.isEmpty() && System.nanoTime() - lastEndNanos >= time.toNanos();
  }

  /// Refuses new statements, cancels the others, and waits for them to end.
  @Override
  public void close() {
    List<Run> last;
    synchronized (this) {
      closed = true;
      last = List.copyOf(running);
    }
    last.forEach(run -> run.cancellation.cancel(stopping()));
    last.forEach(run -> run.ended.join());
  }

  private synchronized void remove(Run run) {
    running.remove(run);
    lastEndNanos = System.nanoTime();
  }

  private static SheafException stopping() {
    return new SheafException(ErrorCode.UNAVAILABLE, "The node is stopping");
  }

  /// One execution of a statement: its version of the catalog, and its memory. It is closed only
  /// after whatever it started has completed.
  final class Run implements AutoCloseable {
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Settings settings;
    private final Cancellation cancellation;
    private final Workspace workspace;
    private Instant now = clock.instant();
    private PinnedSnapshot snapshot = new PinnedSnapshot(catalog.pin(), archive);
    private PartitionLocks.@Nullable Lease lease;

    private Run(Settings settings, Cancellation cancellation) {
      this.settings = settings;
      this.cancellation = cancellation;
      this.workspace = new Workspace(budget.newScope(), settings.kernels());
      if (settings.queryMemLimit() > 0) {
        workspace.memory().spillAbove(settings.queryMemLimit());
      }
    }

    Catalog catalog() {
      return snapshot.catalog();
    }

    PinnedSnapshot snapshot() {
      return snapshot;
    }

    PartitionLocks.@Nullable Lease lease() {
      return lease;
    }

    boolean holds(PartitionLocks.Claim claim) {
      return lease != null && lease.claim().covers(claim);
    }

    /// Takes these locks in place of any that it holds, and then the latest snapshot.
    void lock(PartitionLocks.Claim claim) {
      release();
      lease = locks.acquire(claim, this::checkNotCancelled);
      snapshot = new PinnedSnapshot(catalog.pin(), archive);
    }

    Settings settings() {
      return settings;
    }

    Workspace workspace() {
      return workspace;
    }

    /// What `now()` returns.
    Instant now() {
      return now;
    }

    /// Takes on the plan's clock, so that what it has folded agrees with what it has not.
    BoundStatement adopt(Planning.Planned plan) {
      now = plan.now();
      return plan.statement();
    }

    RunContext context(@Nullable Source upload) {
      return new RunContext(snapshot, settings, now, workspace, upload);
    }

    /// For a statement that reads no table, and may take long.
    void unpin() {
      snapshot.close();
    }

    void checkNotCancelled() {
      cancellation.check();
    }

    CompletableFuture<Void> start(Execution execution) {
      AtomicBoolean ended = new AtomicBoolean();
      cancellation.onCancel(
          reason -> {
            if (!ended.get()) {
              execution.fail(reason.get());
            }
          });
      CompletableFuture<Void> result = execution.start();
      var _ = result.whenComplete((_, _) -> ended.set(true));
      return result;
    }

    static void await(CompletableFuture<Void> work) {
      try {
        work.join();
      } catch (CompletionException e) {
        throw SheafException.from(e);
      }
    }

    private void release() {
      snapshot.close();
      if (lease != null) {
        lease.close();
      }
    }

    /// A second call waits for the first, and does nothing.
    @Override
    public void close() {
      try {
        workspace.memory().close();
      } finally {
        release();
        remove(this);
        ended.complete(null);
      }
    }
  }
}
