package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.collect.MapMaker;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Materialization.Refresh;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Coverage;
import dev.sheaf.server.catalog.Login;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.upkeep.Duties;
import dev.sheaf.server.view.BoundView;
import dev.sheaf.server.view.ViewContents;
import dev.sheaf.server.view.ViewIndex;
import dev.sheaf.server.write.Committer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Starts the refreshes that nobody asks for, each as its view's owner. No answer waits for it.
public final class ViewKeeper implements AutoCloseable {
  private static final Logger LOGGER = LoggerFactory.getLogger(ViewKeeper.class);
  private static final Duration PERIOD = Duration.ofMillis(250);
  private static final int MOST_AT_ONCE = 2;

  /// Only a refresh finds out whether an external table has changed.
  private static final Duration SOURCE_PERIOD = Duration.ofMinutes(1);

  /// A view rests for so many times as long as its refresh took, so that a table which is written
  /// without pause does not keep the node busy.
  private static final int REST = 3;

  /// After a failure it also pauses, for twice as long each time.
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);

  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /// The id of its sessions, which no client's has.
  private static final long SESSION = -1;

  private final ViewIndex index;
  private final Refresher refresher;
  private final RunningStatements running;
  private final InstantSource clock;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("sheaf-views").daemon().factory());
  private final ExecutorService workers =
      Executors.newFixedThreadPool(
          MOST_AT_ONCE, Thread.ofPlatform().name("sheaf-refresh-", 0).daemon().factory());
  private final Cache<BoundView, Watch> watches = CacheBuilder.newBuilder().weakKeys().build();
  private final Set<String> underWay = ConcurrentHashMap.newKeySet();

  private static final class Watch {
    volatile long restsUntilNanos = System.nanoTime();
    volatile Duration pause = Duration.ZERO;

    /// The versions of its tables in which nothing can come due. They are told apart by identity.
    final Set<TableState> settled = Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());
  }

  public ViewKeeper(
      ViewIndex index, Refresher refresher, RunningStatements running, InstantSource clock) {
    this.index = index;
    this.refresher = refresher;
    this.running = running;
    this.clock = clock;
  }

  public void start(Duties duties) {
    var _ =
        timer.scheduleWithFixedDelay(
            () -> {
              try {
                if (duties.leads()) {
                  Catalog catalog = running.catalog();
                  index.all(catalog).forEach(view -> look(view, catalog));
                }
              } catch (RuntimeException e) {
                LOGGER.warn("Could not look for views to refresh", e);
              }
            },
            PERIOD.toMillis(),
            PERIOD.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /// The running statements must have been stopped.
  @Override
  public void close() {
    timer.close();
    workers.close();
  }

  private void look(BoundView bound, Catalog catalog) {
    Watch watch = watches.asMap().computeIfAbsent(bound, _ -> new Watch());
    View view = bound.view();
    if (bound.shape().isEmpty()
        || System.nanoTime() - watch.restsUntilNanos < 0
        || underWay.contains(view.qualifiedName())
        || !isDue(bound, watch, catalog)) {
      return;
    }
    Login owner =
        view.ownerId() == Rights.ROOT_ID
            ? Login.ROOT
            : requireNonNull(catalog.access().accounts().get(view.ownerId())).login();
    underWay.add(view.qualifiedName());
    workers.execute(
        () -> {
          long start = System.nanoTime();
          Duration longer =
              Comparators.min(
                  Comparators.max(watch.pause.multipliedBy(2), FIRST_PAUSE), LONGEST_PAUSE);
          watch.pause = refresh(view, owner) ? Duration.ZERO : longer;
          long end = System.nanoTime();
          watch.restsUntilNanos = end + REST * (end - start) + watch.pause.toNanos();
          underWay.remove(view.qualifiedName());
        });
  }

  private boolean isDue(BoundView bound, Watch watch, Catalog catalog) {
    Materialization policy = bound.view().stored();
    Coverage coverage = catalog.coverages().get(policy.storage().tableId());
    Instant now = clock.instant();
    boolean isUnbuilt = coverage == null || !coverage.wasRefreshed();
    boolean isAllowed =
        switch (policy.refresh()) {
          case SYNC, ON_CHANGE -> true;
          case SCHEDULED ->
              coverage == null || !now.isBefore(coverage.refreshedAt().plus(policy.every()));
          case MANUAL -> isUnbuilt && (coverage == null || coverage.error().isEmpty());
          case DEFERRED -> false;
        };
    StoredView view = bound.stored().orElse(null);
    if (!isAllowed || isUnbuilt || view == null) {
      return isAllowed;
    }
    if (!view.shape().sources().isEmpty()) {
      return policy.refresh() == Refresh.SCHEDULED
          || !now.isBefore(requireNonNull(coverage).refreshedAt().plus(SOURCE_PERIOD));
    }
    List<TableState> tables =
        view.shape().tables().stream()
            .map(table -> Committer.present(catalog, table.id()))
            .toList();
    if (watch.settled.containsAll(tables)) {
      return false;
    }
    ViewContents contents = new ViewContents(view, catalog);
    boolean isSynchronous = policy.refresh() == Refresh.SYNC;
    if (contents.slices().stream()
        .anyMatch(
            slice -> !contents.isFresh(slice) || (isSynchronous && contents.isLoose(slice, now)))) {
      return true;
    }
    watch.settled.clear();
    if (contents.slices().stream().noneMatch(contents::hasRetractions)) {
      watch.settled.addAll(tables);
    }
    return false;
  }

  private boolean refresh(View view, Login owner) {
    Errand errand =
        new Errand(
            new SessionState(SESSION, owner, "", "", view.database(), Settings.DEFAULT),
            "REFRESH MATERIALIZED VIEW " + view.qualifiedName(),
            true);
    try (Run run = running.begin(errand, new Cancellation())) {
      refresher.refresh(view, false, run);
      return true;
    } catch (RuntimeException | Error e) {
      LOGGER.debug("Could not refresh view {}; will try again", view.qualifiedName(), e);
      return false;
    }
  }
}
