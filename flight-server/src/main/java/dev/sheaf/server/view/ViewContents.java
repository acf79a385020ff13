package dev.sheaf.server.view;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.view.StandIns;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.planner.view.ViewCatalog;
import dev.sheaf.planner.view.ViewShape;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Coverage;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Holds what a view stores against its tables, in one version of the catalog.
public final class ViewContents implements ViewCatalog.Contents {
  /// Stands for the version of [ViewShape#WHOLE], which is stale until it has been written.
  private static final long WRITTEN = 2;

  /// A slice may have this many rows, and twice those that it began with, before they are combined.
  private static final long LOOSE_ROWS = 256;

  private static final Duration QUIET = Duration.ofSeconds(2);

  private final StoredView view;
  private final TableState storage;
  private final Coverage coverage;
  private final @Nullable TableState driver;
  private final long context;

  /// A view that reads external tables is then stale.
  public ViewContents(StoredView view, Catalog catalog) {
    this(view, catalog, new StandIns());
  }

  public ViewContents(StoredView view, Catalog catalog, StandIns sources) {
    this.view = view;
    this.storage = catalog.tableState(view.storageId()).orElseThrow();
    this.coverage = requireNonNull(catalog.coverages().get(view.storageId()));
    this.driver = catalog.tables().get(view.driverId());
    this.context =
        LongStream.concat(
                view.shape().tables().stream()
                    .filter(table -> table.id() != view.driverId())
                    .mapToLong(table -> catalog.tableState(table.id()).orElseThrow().stamp()),
                view.shape().sources().stream().mapToLong(sources::snapshotOf))
            .reduce(0, (stamps, stamp) -> Hashes.combine(stamps, Hashes.ofLong(stamp)));
  }

  public StoredView view() {
    return view;
  }

  public TableState state() {
    return storage;
  }

  public Coverage coverage() {
    return coverage;
  }

  /// The stamp of the tables other than its driver.
  public long context() {
    return context;
  }

  @Override
  public Table storage() {
    return storage.table();
  }

  /// All that a query could need.
  public List<Long> slices() {
    return driver == null
        ? List.of(ViewShape.WHOLE)
        : Lists.transform(driver.table().partitions().list(), Partition::id);
  }

  /// A partition that has never been written gives no rows, whatever the other tables hold.
  @Override
  public boolean isFresh(long slice) {
    return lag(slice) == 0 && (versionOf(slice) == 1 || coverage.slice(slice).context() == context);
  }

  /// How many versions of its partition the slice lacks.
  public long lag(long slice) {
    return versionOf(slice) - coverage.slice(slice).version();
  }

  @Override
  public boolean hasRetractions(long slice) {
    return coverage.slice(slice).retractions() > 0;
  }

  /// Whether writes have left the slice so many rows for each group that they should be combined.
  public boolean isLoose(long slice, Instant now) {
    return view.shape().isGrouped()
        && partitionOf(slice)
            .filter(
                rows ->
                    rows.rows() > 2 * coverage.slice(slice).settledRows() + LOOSE_ROWS
                        || (hasRetractions(slice) && rows.changedAt().plus(QUIET).isBefore(now)))
            .isPresent();
  }

  public Optional<PartitionState> partitionOf(long slice) {
    return ViewShape.partitionOf(storage(), slice)
        .map(partition -> storage.partition(partition.id()));
  }

  private long versionOf(long slice) {
    return driver == null ? WRITTEN : driver.partition(slice).version();
  }
}
