package dev.sheaf.server.statement;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.planner.catalog.WorkloadGroup;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.upkeep.Archive;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.PartitionLocks;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The statements that hold some of the node's memory or files, or wait to.
public final class RunningStatements implements AutoCloseable {
  private final Run.Surroundings surroundings;
  private final CurrentCatalog catalog;
  private final Runnable catchUp;
  private final Workloads workloads;
  private final AuditLog audit;
  private final Set<Run> running = new HashSet<>();

  /// Nodes start far apart, so that an id means one statement in the whole cluster.
  private long lastId = ThreadLocalRandom.current().nextLong(1L << 40);

  private boolean closed;
  private long lastEndNanos = System.nanoTime();

  /// @param catchUp returns once `catalog` has every write that any node has acknowledged
  public RunningStatements(
      CurrentCatalog catalog,
      Runnable catchUp,
      MemoryBudget budget,
      Archive archive,
      PartitionLocks locks,
      AuditLog audit,
      Recorder recorder,
      InstantSource clock) {
    this.catalog = catalog;
    this.catchUp = catchUp;
    this.workloads = new Workloads(budget);
    this.audit = audit;
    this.surroundings =
        new Run.Surroundings(catalog, archive, locks, workloads, clock, recorder, this::remove);
    catalog.watchAccess(this::review);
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

  /// Its entry in the audit log, for the caller to end.
  AuditLog.Entry audit(Errand errand) {
    return errand.in(audit);
  }

  /// One that counts against the session's workload group.
  MemoryScope newScope(SessionState session) {
    return workloads.newScope(groupOf(session));
  }

  /// Returns once it has its turn.
  Run begin(Errand errand, Cancellation cancellation) {
    return register(errand, cancellation, () -> newScope(errand.session())).awaitTurn();
  }

  /// The caller goes on with [Run#awaitTurn].
  synchronized Run register(
      Errand errand, Cancellation cancellation, Supplier<MemoryScope> memory) {
    if (closed) {
      throw stopping();
    }
    cancellation.check();
    Run run =
        new Run(
            ++lastId, errand, groupOf(errand.session()), cancellation, memory.get(), surroundings);
    running.add(run);
    return run;
  }

  /// Starts some work in a run of its own, and audits it.
  ///
  /// @return completes once the run is closed, or fails with a [SheafException]; this method itself
  ///   never throws
  CompletableFuture<Void> start(
      Errand errand, Cancellation cancellation, Function<Run, CompletableFuture<Void>> work) {
    AuditLog.Entry entry = errand.session().isNobody() ? _ -> {} : audit(errand);
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    Run run = null;
    try {
      run = begin(errand, cancellation);
      Run started = run;
      var _ = work.apply(run).whenComplete((_, failure) -> end(started, failure, entry, outcome));
    } catch (RuntimeException | Error e) {
      end(run, e, entry, outcome);
    }
    return outcome;
  }

  List<Run> ofSession(long id) {
    return ofSessions().stream().filter(run -> run.session().id() == id).toList();
  }

  /// Without the parts of other nodes' statements.
  synchronized List<Run> ofSessions() {
    return running.stream().filter(run -> !run.session().isNobody()).toList();
  }

  /// How many have their turn, or else how many wait for it.
  public long count(boolean queued) {
    return ofSessions().stream().filter(run -> run.isQueued() == queued).count();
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
    Run.stop(last, stopping());
  }

  /// A change of rights or of groups also holds for what is under way.
  private void review() {
    catalog.get().access().groups().values().forEach(workloads::admit);
    ofSessions().forEach(Run::cancelIfRevoked);
  }

  private WorkloadGroup groupOf(SessionState session) {
    return session.isNobody()
        ? session.settings().group()
        : catalog.get().access().groupOf(session.login().userId());
  }

  private synchronized void remove(Run run) {
    running.remove(run);
    lastEndNanos = System.nanoTime();
  }

  private static void end(
      @Nullable Run run,
      @Nullable Throwable failure,
      AuditLog.Entry entry,
      CompletableFuture<Void> outcome) {
    try {
      if (run != null) {
        run.end(failure);
      }
      entry.end(failure);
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
}
