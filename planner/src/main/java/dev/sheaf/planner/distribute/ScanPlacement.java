package dev.sheaf.planner.distribute;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.planner.catalog.Locations;
import dev.sheaf.planner.catalog.NamedTable;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.routing.Readers;
import dev.sheaf.planner.session.JoinDistribution;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// Chooses the nodes that take part in a query, and which of its scans they share.
final class ScanPlacement {
  /// Whole buckets are dealt out only if the busiest node gets at most this many times its share.
  private static final double MOST_SKEW = 1.6;

  /// Buffered rows have to be sent to their bucket's node with each query.
  private static final long MOST_SENT_BYTES = 1 << 20;

  private static final double ROWS_FOR_A_TOP = 10_000;

  private final Locations locations;
  private final Settings settings;
  private final Estimator estimator;
  private final Set<UUID> nodes = new LinkedHashSet<>();
  private final IdentityHashMap<Plan.Scan, List<Tablet>> spread = new IdentityHashMap<>();

  private record Tablet(int bucket, Locations.Holding holding) {
    boolean isOnAnyOf(Collection<UUID> some) {
      List<UUID> holders = holding.nodes();
      return holders == null || holders.isEmpty() || !Collections.disjoint(holders, some);
    }

    List<UUID> holders() {
      return Objects.requireNonNullElse(holding.nodes(), List.of());
    }
  }

  ScanPlacement(Plan plan, Locations locations, Settings settings, Estimator estimator) {
    this.locations = locations;
    this.settings = settings;
    this.estimator = estimator;
    nodes.add(locations.self());
    Plans.scans(plan).forEach(this::consider);
    if (Plans.count(plan, node -> node instanceof Plan.ExternalScan scan && isWorthSpreading(scan))
        > 0) {
      nodes.addAll(locations.nodes());
    }
  }

  /// The coordinator first.
  List<UUID> nodes() {
    return List.copyOf(nodes);
  }

  Placed place(Plan.ExternalScan scan) {
    return isWorthSpreading(scan) && scan.table() instanceof NamedTable table
        ? new Placed(
            scan.withTable(new NamedTable(table.name(), table.table(), true)), Partitioning.ANY)
        : Placed.single(scan);
  }

  private boolean isWorthSpreading(Plan.ExternalScan scan) {
    return scan.table() instanceof NamedTable named
        && Math.min(scan.limit(), named.table().sharedRows()) > settings.distributionThreshold();
  }

  Placed place(Plan.Scan scan) {
    List<Tablet> tablets = spread.get(scan);
    if (tablets == null) {
      return Placed.single(scan);
    }
    List<Integer> stored =
        Lists.transform(
            scan.outputs(),
            output ->
                output.role() == ScanOutput.Role.VALUES && output.part().path().isEmpty()
                    ? output.columnId()
                    : Integer.MIN_VALUE);
    List<Integer> columns =
        Lists.transform(scan.table().definition().distribution().columnIds(), stored::indexOf);
    List<UUID> owners =
        columns.isEmpty() || columns.contains(-1) ? List.of() : ownersOfBuckets(scan, tablets);
    Plan.Scan shared = scan.readBy(new Readers(true, owners));
    return new Placed(
        shared,
        owners.isEmpty()
            ? Partitioning.ANY
            : Partitioning.hashed(columns, owners, List.of(shared)));
  }

  /// Whether the coordinator has all the rows that this passes on, and would gain too little by
  /// having others read and send them.
  boolean isBetterAtHome(Plan plan) {
    Plan leaf = plan;
    while (leaf instanceof Plan.Filter || leaf instanceof Plan.Project) {
      leaf = leaf.inputs().getFirst();
    }
    return leaf instanceof Plan.Scan scan
        && spread.containsKey(scan)
        && settings.distributionThreshold() > 0
        && areAtHome(spread.get(scan))
        && estimator.rows(plan) >= work(scan, spread.get(scan)) / 4;
  }

  private void consider(Plan.Scan scan) {
    List<Tablet> tablets = new ArrayList<>();
    for (Partition partition : scan.tablets().partitions()) {
      List<Locations.Holding> holdings = locations.of(scan.table(), partition);
      scan.tablets().buckets(partition).stream()
          .forEach(bucket -> tablets.add(new Tablet(bucket, holdings.get(bucket))));
    }
    boolean isLarge = work(scan, tablets) >= settings.distributionThreshold();
    if (isLarge || !areAtHome(tablets)) {
      spread.put(scan, tablets);
      for (Tablet tablet : tablets) {
        nodes.addAll(
            isLarge
                ? tablet.holders()
                : tablet.isOnAnyOf(nodes) ? List.of() : tablet.holders().subList(0, 1));
      }
    }
  }

  private boolean areAtHome(List<Tablet> tablets) {
    List<UUID> home = List.of(locations.self());
    return tablets.stream().allMatch(tablet -> tablet.isOnAnyOf(home));
  }

  /// About the rows that it has to look at, once pruning and the order of its segments have spared
  /// it others.
  private double work(Plan.Scan scan, List<Tablet> tablets) {
    boolean isSummary =
        scan.outputs().stream().anyMatch(each -> each.role() != ScanOutput.Role.VALUES);
    if (scan.isLookup() || (isSummary && scan.filters().isEmpty())) {
      return 0;
    }
    List<Integer> order = scan.table().definition().sortColumnIds();
    List<ColumnFilter> seeks =
        scan.filters().stream().filter(filter -> order.indexOf(filter.columnId()) == 0).toList();
    double sought =
        estimator.rows(new Plan.Scan(scan.table(), scan.tablets(), List.of(), seeks, List.of()));
    double rows =
        Math.min(
            sought, (double) tablets.stream().mapToLong(tablet -> tablet.holding.rows()).sum());
    // Zone maps lead a top N to its rows, and it stops once enough of those have passed its
    // filters.
    boolean stopsEarly =
        scan.thresholds().stream()
            .anyMatch(each -> scan.filters().isEmpty() || order.indexOf(each.columnId()) == 0);
    return stopsEarly
        ? Math.min(rows, ROWS_FOR_A_TOP * sought / Math.max(1, estimator.rows(scan)))
        : rows;
  }

  /// None if the scan cannot be read by bucket, or should not. Tables whose buckets are on the same
  /// nodes get the same answer.
  private List<UUID> ownersOfBuckets(Plan.Scan scan, List<Tablet> tablets) {
    List<Partition> partitions = scan.tablets().partitions();
    if (partitions.stream().map(Partition::buckets).distinct().count() != 1
        || partitions.stream().anyMatch(each -> locations.hasStrays(scan.table(), each))) {
      return List.of();
    }
    ListMultimap<Integer, Tablet> byBucket = Multimaps.index(tablets, Tablet::bucket);
    List<UUID> owners = new ArrayList<>();
    Multiset<UUID> counts = HashMultiset.create();
    for (int bucket = 0; bucket < partitions.getFirst().buckets(); bucket++) {
      List<Tablet> wanted = byBucket.get(bucket);
      Optional<UUID> owner =
          nodes.stream()
              .filter(node -> wanted.stream().allMatch(tablet -> tablet.isOnAnyOf(List.of(node))))
              .min(
                  Comparator.<UUID>comparingInt(counts::count)
                      .thenComparing(Comparator.naturalOrder()));
      if (owner.isEmpty()) {
        return List.of();
      }
      owners.add(owner.get());
      counts.add(owner.get());
    }
    boolean isAskedFor =
        !scan.table().definition().options().colocateWith().isEmpty()
            || settings.joinDistribution() != JoinDistribution.AUTO;
    return isAskedFor || isFair(tablets, owners) ? owners : List.of();
  }

  private boolean isFair(List<Tablet> tablets, List<UUID> owners) {
    Map<UUID, Long> loads = new HashMap<>();
    tablets.forEach(
        tablet -> loads.merge(owners.get(tablet.bucket), tablet.holding.rows(), Long::sum));
    LongSummaryStatistics rows =
        loads.values().stream().mapToLong(Long::longValue).summaryStatistics();
    long holders =
        tablets.stream()
            .flatMap(tablet -> tablet.holders().stream())
            .filter(nodes::contains)
            .distinct()
            .count();
    return (double) rows.getMax() * (double) holders <= MOST_SKEW * (double) rows.getSum()
        && tablets.stream().mapToLong(tablet -> tablet.holding.bufferedBytes()).sum()
            <= MOST_SENT_BYTES;
  }
}
