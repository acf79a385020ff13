package dev.sheaf.server.statement;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Completion;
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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The statements that hold some of the node's memory or files.
public final class RunningStatements implements AutoCloseable {
  private final CurrentCatalog catalog;
  private final Runnable catchUp;
  private final MemoryBudget budget;
  private final Archive archive;
  private final PartitionLocks locks;
  private final InstantSource clock;
  private final Set<Run> running = new HashSet<>();
  private boolean closed;
  private long lastEndNanos = System.nanoTime();

  /// @param catchUp returns once `catalog` has every write that any node has acknowledged
  public RunningStatements(
      CurrentCatalog catalog,
      Runnable catchUp,
      MemoryBudget budget,
      Archive archive,
      PartitionLocks locks,
      InstantSource clock) {
    this.catalog = catalog;
    this.catchUp = catchUp;
    this.budget = budget;
    this.archive = archive;
    this.locks = locks;
    this.clock = clock;
  }

  /// Each statement begins with this, so that it misses nothing which was acknowledged before.
  @CanIgnoreReturnValue
  Catalog catchUp() {
    catchUp.run();
    return catalog.get();
  }

  /// This node's latest catalog, for what reads no rows.
  Catalog catalog() {
    return catalog.get();
  }

  MemoryScope newScope() {
    return budget.newScope();
  }

  Run begin(SessionState session, Cancellation cancellation) {
    return begin(session, cancellation, budget::newScope);
  }

  synchronized Run begin(
      SessionState session, Cancellation cancellation, Supplier<MemoryScope> memory) {
    if (closed) {
      throw stopping();
    }
    cancellation.check();
    Run run = new Run(session, cancellation, memory.get());
    running.add(run);
    return run;
  }

  /// Starts some work in a run of its own.
  ///
  /// @return completes once the run is closed, or fails with a [SheafException]; this method itself
  ///   never throws
  CompletableFuture<Void> start(
      SessionState session,
      Cancellation cancellation,
      Function<Run, CompletableFuture<Void>> work) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    Run run = null;
    try {
      run = begin(session, cancellation);
      Run started = run;
      var _ = work.apply(run).whenComplete((_, failure) -> end(started, failure, outcome));
    } catch (RuntimeException | Error e) {
      end(run, e, outcome);
    }
    return outcome;
  }

  synchronized List<Run> ofSession(long id) {
    return running.stream().filter(run -> run.sessionId == id).toList();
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
    stop(last, stopping());
  }

  /// Cancels them, and waits until they have ended.
  static void stop(List<Run> runs, SheafException reason) {
    runs.forEach(run -> run.cancellation.cancel(reason));
    runs.forEach(run -> run.ended.join());
  }

  private synchronized void remove(Run run) {
    running.remove(run);
    lastEndNanos = System.nanoTime();
  }

  private static void end(
      @Nullable Run run, @Nullable Throwable failure, CompletableFuture<Void> outcome) {
    try {
      if (run != null) {
        run.close();
      }
    } finally {
      if (failure == null) {
        outcome.complete(null);
      } else {
        outcome.completeExceptionally(SheafException.from(failure));
      }
    }
  }

  private static SheafException stopping() {
    return new SheafException(ErrorCode.UNAVAILABLE, "The node is stopping");
  }

  /// One execution of a statement: its version of the catalog, and its memory. It is closed only
  /// after whatever it started has completed.
  final class Run implements AutoCloseable {
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final long sessionId;
    private final Settings settings;
    private final Cancellation cancellation;
    private final Workspace workspace;
    private Instant now = clock.instant();
    private PinnedSnapshot snapshot = new PinnedSnapshot(catalog.pin(), archive);
    private PartitionLocks.@Nullable Lease lease;
    private volatile @Nullable Execution latest;

    private Run(SessionState session, Cancellation cancellation, MemoryScope memory) {
      this.sessionId = session.id();
      this.settings = session.settings();
      this.cancellation = cancellation;
      this.workspace = new Workspace(memory, settings.kernels());
      if (settings.queryMemLimit() > 0) {
        workspace.memory().spillAbove(settings.queryMemLimit());
      }
      if (settings.timeoutSeconds() > 0) {
        var _ =
            ended
                .copy()
                .orTimeout(settings.timeoutSeconds(), TimeUnit.SECONDS)
                .exceptionallyAsync(_ -> timeOut());
      }
    }

    private @Nullable Void timeOut() {
      cancellation.cancel(
          new SheafException(
              ErrorCode.TIMED_OUT,
              "The statement ran for longer than the query_timeout of %d s"
                  .formatted(settings.timeoutSeconds())));
      return null;
    }

    void cancel() {
      cancellation.cancel();
    }

    Completion completion() {
      Execution execution = latest;
      return execution == null ? Completion.UNKNOWN : execution.completion();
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
      return new RunContext(settings, now, workspace, upload);
    }

    /// For a statement that reads no table, and may take long.
    void unpin() {
      snapshot.close();
    }

    void checkNotCancelled() {
      cancellation.check();
    }

    CompletableFuture<Void> start(Execution execution) {
      latest = execution;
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
