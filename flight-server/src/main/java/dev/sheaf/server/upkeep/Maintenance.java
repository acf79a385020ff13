package dev.sheaf.server.upkeep;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.write.BufferQuota;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.server.write.WriteOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Watches the catalog, and starts the background work that is due. Each task has a thread of its
/// own, so one that waits for a table's locks holds up no other.
public final class Maintenance implements AutoCloseable {
  private static final Logger LOGGER = LoggerFactory.getLogger(Maintenance.class);
  private static final Duration PERIOD = Duration.ofMillis(250);

  /// How often to look for what falls due by the clock.
  private static final Duration CLOCK_PERIOD = Duration.ofSeconds(5);

  /// A task that failed is not tried again at once, since each try costs log entries.
  private static final Duration RETRY = Duration.ofSeconds(10);

  private final Tasks tasks;
  private final CurrentCatalog catalog;
  private final BufferQuota quota;
  private final Duration flushAge;
  private final boolean compacts;
  private final Semaphore compactions;
  private final Thread thread;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("sheaf-upkeep-", 0).daemon().factory());

  /// The names of the tasks that are running, or that have lately failed.
  private final Set<String> running = ConcurrentHashMap.newKeySet();

  private final Cache<String, Boolean> failed =
      CacheBuilder.newBuilder().expireAfterWrite(RETRY).build();

  /// When each table was first seen with its present buffers.
  private final Map<Long, Long> unflushedSince = new ConcurrentHashMap<>();

  /// The versions of tables in which nothing can come due. They are told apart by identity.
  private final Cache<TableState, Boolean> settled = CacheBuilder.newBuilder().weakKeys().build();

  private Instant clockCheckedAt = Instant.EPOCH;
  private volatile boolean closing;

  /// Those that do the work.
  ///
  /// @param tidy clears away what writes have left behind
  public record Tasks(
      Compactor compactor, Runnable tidy, Timetable timetable, Archive archive, Duties duties) {}

  private Maintenance(
      Tasks tasks, CurrentCatalog catalog, BufferQuota quota, WriteOptions options, int cores) {
    this.tasks = tasks;
    this.catalog = catalog;
    this.quota = quota;
    this.flushAge = options.flushAge();
    this.compactions = new Semaphore(Math.ceilDiv(cores, 4), true);
    this.compacts = options.compacts();
    this.thread = Thread.ofPlatform().name("sheaf-maintenance").daemon().unstarted(this::run);
  }

  public static Maintenance start(
      Tasks tasks, CurrentCatalog catalog, BufferQuota quota, WriteOptions options, int cores) {
    Maintenance maintenance = new Maintenance(tasks, catalog, quota, options, cores);
    maintenance.thread.start();
    return maintenance;
  }

  /// Flushes a table now, unless that is under way or another node's duty.
  public void flush(long tableId) {
    if (catalog.get().tableState(tableId).filter(tasks.duties::flushes).isEmpty()) {
      return;
    }
    start(
        "flush table " + tableId,
        () -> {
          unflushedSince.remove(tableId);
          tasks.compactor.flush(tableId, /* onAllCores= */ false, this::checkOpen);
        });
  }

  /// Abandons the work in progress, and deletes what can be deleted.
  @Override
  public void close() {
    synchronized (this) {
      closing = true;
    }
    LockSupport.unpark(thread);
    Uninterruptibles.joinUninterruptibly(thread);
    workers.close();
    deleteFreedFiles();
  }

  private void run() {
    while (!closing) {
      deleteFreedFiles();
      attempt("look for work", () -> startWhatIsDue(catalog.get()));
      LockSupport.parkNanos(PERIOD.toNanos());
    }
  }

  private void startWhatIsDue(Catalog now) {
    quota.releaseUnused();
    unflushedSince.keySet().retainAll(now.tables().keySet());
    now.tables().values().stream()
        .filter(table -> isFlushDue(now, table))
        .forEach(table -> flush(table.id()));
    Stream.concat(now.namedTables(), now.storageTables())
        .filter(table -> compacts && settled.getIfPresent(table) == null)
        .forEach(this::compact);
    if (tasks.duties.leads()) {
      startWhatIsDueOnce(now);
    }
  }

  private void startWhatIsDueOnce(Catalog now) {
    now.histories()
        .forEach(
            (id, history) ->
                history
                    .eraToArchive()
                    .ifPresent(
                        era ->
                            start(
                                "archive the history of table " + id,
                                () -> tasks.archive.archive(id, era))));
    Instant time = tasks.timetable.clock().instant();
    if (Duration.between(clockCheckedAt, time).abs().compareTo(CLOCK_PERIOD) >= 0) {
      clockCheckedAt = time;
      now.namedTables()
          .filter(table -> !table.definition().options().partitionRules().isEmpty())
          .forEach(
              table ->
                  attempt(
                      "change the partitions of table " + table.id(),
                      () -> tasks.timetable.follow(table.id())));
      attempt("let go of what has expired", tasks.timetable::expire);
    }
  }

  private boolean isFlushDue(Catalog now, TableState table) {
    if (table.unflushed().isEmpty()) {
      unflushedSince.remove(table.id());
      return false;
    }
    long since = unflushedSince.computeIfAbsent(table.id(), _ -> System.nanoTime());
    return System.nanoTime() - since >= flushAge.toNanos()
        || quota.isFilling(now, table)
        || new Jobs(table).hasStrandedBuffer();
  }

  /// Tables take turns, a round each.
  private void compact(TableState table) {
    boolean isQuiet = tasks.compactor.isQuiet(table);
    if (!tasks.compactor.hasDueJobs(table)) {
      if (isQuiet) {
        settled.put(table, true);
      }
      return;
    }
    start(
        "compact table " + table.id(),
        () -> {
          while (!Uninterruptibles.tryAcquireUninterruptibly(compactions, PERIOD)) {
            checkOpen();
          }
          try {
            if (tasks.compactor.compactDue(table.id(), this::checkOpen)) {
              LockSupport.unpark(thread);
            }
          } finally {
            compactions.release();
          }
        });
  }

  private void deleteFreedFiles() {
    attempt("delete freed segments", tasks.tidy);
  }

  private void start(String name, Runnable task) {
    if (failed.getIfPresent(name) != null || !running.add(name)) {
      return;
    }
    synchronized (this) {
      if (!closing) {
        workers.execute(
            () -> {
              attempt(name, task);
              running.remove(name);
            });
      }
    }
  }

  private void attempt(String name, Runnable task) {
    if (failed.getIfPresent(name) != null) {
      return;
    }
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      SheafException failure = SheafException.from(e);
      if (failure.code() != ErrorCode.CONFLICT && failure.code() != ErrorCode.CANCELLED) {
        failed.put(name, true);
        LOGGER.warn("Could not {}; will try again", name, failure);
      }
    }
  }

  private void checkOpen() {
    if (closing) {
      throw new SheafException(ErrorCode.CANCELLED, "The node is stopping");
    }
  }
}
