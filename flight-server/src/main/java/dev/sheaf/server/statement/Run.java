package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.pipeline.Execution;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.WorkloadGroup;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Clearance;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.information.Activity;
import dev.sheaf.server.query.Measurement;
import dev.sheaf.server.query.Observer;
import dev.sheaf.server.query.RunContext;
import dev.sheaf.server.upkeep.Archive;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartitionLocks;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One execution of a statement: its turn, its version of the catalog, and its memory. It is closed
/// only after whatever it started has completed.
final class Run implements AutoCloseable, Observer {
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();
  private final long id;
  private final long startMillis;
  private final Errand errand;
  private final Settings settings;
  private final Cancellation cancellation;
  private final Workspace workspace;
  private final Surroundings node;
  private Instant now;
  private PinnedSnapshot snapshot;
  private PartitionLocks.@Nullable Lease lease;
  private volatile Workloads.@Nullable Turn turn;
  private volatile @Nullable Clearance clearance;
  private volatile @Nullable Execution latest;
  private volatile @Nullable CompletableFuture<Void> latestResult;
  private volatile @Nullable Measurement measurement;
  private volatile @Nullable Throwable thrown;
  private boolean isRecorded;

  /// What all of a node's runs share.
  record Surroundings(
      CurrentCatalog catalog,
      Archive archive,
      PartitionLocks locks,
      Workloads workloads,
      InstantSource clock,
      Recorder recorder,
      Consumer<Run> whenEnded) {}

  Run(
      long id,
      Errand errand,
      WorkloadGroup group,
      Cancellation cancellation,
      MemoryScope memory,
      Surroundings node) {
    this.id = id;
    this.errand = errand;
    this.settings = errand.session().settings().in(group);
    this.cancellation = cancellation;
    this.workspace = new Workspace(memory, settings.kernels());
    this.node = node;
    this.now = node.clock.instant();
    this.startMillis = now.toEpochMilli();
    this.snapshot = pin();
    if (settings.queryMemLimit() > 0) {
      memory.spillAbove(settings.queryMemLimit());
    }
    timeOutAfter(settings.timeoutSeconds());
    timeOutAfter(group.queryTimeoutSeconds());
  }

  /// Cancels them, and waits until they have ended.
  static void stop(List<Run> runs, SheafException reason) {
    runs.forEach(run -> run.cancel(reason));
    runs.forEach(run -> run.ended.join());
  }

  static void await(CompletableFuture<Void> work) {
    try {
      work.join();
    } catch (CompletionException e) {
      throw SheafException.from(e);
    }
  }

  /// Waits for room in its workload group, with no files held. If it gets none, it is closed.
  Run awaitTurn() {
    try {
      if (errand.isWork()) {
        Workloads.Turn own = node.workloads.enter(settings.group());
        turn = own;
        if (!own.hasCome()) {
          snapshot.close();
          own.await(this::checkNotCancelled);
          snapshot = pin();
          now = node.clock.instant();
        }
      }
      return this;
    } catch (RuntimeException | Error e) {
      end(e);
      throw e;
    }
  }

  /// Does the work, and is then closed.
  <T> T perform(Function<Run, T> work) {
    try (Run _ = this) {
      try {
        return work.apply(this);
      } catch (RuntimeException | Error e) {
        thrown = e;
        throw e;
      }
    }
  }

  /// Closes it.
  void end(@Nullable Throwable failure) {
    thrown = failure;
    close();
  }

  Optional<SheafException> failure() {
    CompletableFuture<Void> result = latestResult;
    return Optional.ofNullable(thrown)
        .or(
            () ->
                result != null && result.isCompletedExceptionally()
                    ? Optional.of(result.exceptionNow())
                    : Optional.empty())
        .map(SheafException::from);
  }

  long startMillis() {
    return startMillis;
  }

  long nanos() {
    return System.nanoTime() - startNanos;
  }

  boolean isSlow() {
    return TimeUnit.NANOSECONDS.toMillis(nanos()) >= settings.slowMillis();
  }

  /// Whether its plan may have names or figures which its user may not see.
  boolean isConcealed() {
    Clearance rights = clearance;
    return rights == null || rights.isConcealed();
  }

  @Override
  public boolean wantsProfile() {
    return settings.keepsProfiles() || isSlow();
  }

  @Override
  public void watch(Measurement latestPlan) {
    measurement = latestPlan;
  }

  long id() {
    return id;
  }

  SessionState session() {
    return errand.session();
  }

  long userId() {
    return session().login().userId();
  }

  boolean isQueued() {
    Workloads.Turn own = turn;
    return own != null && !own.hasCome();
  }

  Activity activity(UUID here) {
    return new Activity(
        id,
        here,
        userId(),
        session().login().name(),
        session().host(),
        session().database(),
        settings.group().name(),
        isQueued(),
        TimeUnit.NANOSECONDS.toMillis(nanos()),
        AuditLog.excerpt(errand.text()));
  }

  void cancel() {
    cancellation.cancel();
  }

  void cancel(SheafException reason) {
    cancellation.cancel(reason);
  }

  /// That of the plan that it has adopted.
  Clearance clearance() {
    return requireNonNull(clearance);
  }

  /// From now on it fails as soon as one of these rights is taken away.
  void relyOn(Clearance rights) {
    clearance = rights;
    checkRights();
  }

  void cancelIfRevoked() {
    try {
      checkRights();
    } catch (SheafException e) {
      cancel(e);
    }
  }

  /// Writes also call this just before they commit.
  void checkNotCancelled() {
    cancellation.check();
    checkRights();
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
    lease = node.locks.acquire(claim, this::checkNotCancelled);
    snapshot = pin();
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

  /// Takes on the plan's clock, so that what it has folded agrees with what it has not, and the
  /// rights that it rests on.
  BoundStatement adopt(Planning.Planned plan) {
    now = plan.now();
    relyOn(plan.basis().clearance());
    return plan.statement();
  }

  RunContext context(@Nullable Source upload) {
    return new RunContext(settings, now, workspace, upload, this);
  }

  /// For a statement that reads no table, and may take long.
  void unpin() {
    snapshot.close();
  }

  CompletableFuture<Void> start(Execution execution) {
    latest = execution;
    AtomicBoolean isOver = new AtomicBoolean();
    cancellation.onCancel(
        reason -> {
          if (!isOver.get()) {
            execution.fail(reason.get());
          }
        });
    CompletableFuture<Void> result = execution.start();
    latestResult = result;
    var _ = result.whenComplete((_, _) -> isOver.set(true));
    return result;
  }

  /// A second call waits for the first, and does nothing.
  @Override
  public void close() {
    try {
      record();
      workspace.memory().close();
    } finally {
      release();
      Workloads.Turn own = turn;
      if (own != null) {
        own.end();
      }
      node.whenEnded.accept(this);
      ended.complete(null);
    }
  }

  private synchronized void record() {
    if (errand.isWork() && !isRecorded) {
      isRecorded = true;
      node.recorder.record(this, errand.text(), measurement);
    }
  }

  private PinnedSnapshot pin() {
    return new PinnedSnapshot(node.catalog.pin(), node.archive);
  }

  private void checkRights() {
    Clearance rights = clearance;
    if (rights != null) {
      rights.check(node.catalog.get());
    }
  }

  private void timeOutAfter(long seconds) {
    if (seconds > 0) {
      var _ =
          ended
              .copy()
              .orTimeout(seconds, TimeUnit.SECONDS)
              .exceptionallyAsync(_ -> timeOut(seconds));
    }
  }

  private @Nullable Void timeOut(long seconds) {
    cancel(
        new SheafException(
            ErrorCode.TIMED_OUT,
            "The statement ran for longer than the query_timeout of %d s".formatted(seconds)));
    return null;
  }

  private void release() {
    snapshot.close();
    if (lease != null) {
      lease.close();
    }
  }
}
