package dev.sheaf.server.advice;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Neighbours;
import dev.sheaf.server.view.ViewIndex;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/// How each table has been scanned, by all users. Each node keeps the sums of the queries that it
/// has coordinated, in memory.
public final class ScanLog {
  /// Past this many, those that were seen longest ago are forgotten.
  private static final int MOST_SHAPES = 5000;

  /// More values than this are no use to an index.
  private static final int FEW_VALUES = 256;

  private static final Call<ScanShape.Design, Workload> READ =
      new Call<>("read workload", ScanShape.Design.class, Workload.class);

  private final ViewIndex views;
  private final Neighbours neighbours;
  private final InstantSource clock;
  private final ConcurrentMap<ScanShape, ScanTotals> totals =
      CacheBuilder.newBuilder().maximumSize(MOST_SHAPES).<ScanShape, ScanTotals>build().asMap();

  public ScanLog(ViewIndex views, Neighbours neighbours, InstantSource clock) {
    this.views = views;
    this.neighbours = neighbours;
    this.clock = clock;
    neighbours.answer(READ, this::own);
  }

  /// Records a scan that has ended.
  ///
  /// @param plan the whole of it, if this is its only scan
  public void add(
      Plan.Scan scan, Map<String, Long> counters, @Nullable QueryPlan plan, Catalog catalog) {
    TableState table = catalog.tableState(scan.table().id()).orElse(null);
    if (table == null || scan.table().asOf() != null) {
      return;
    }
    ScanTotals one = ScanTotals.ofOne(scan, counters, clock.millis());
    Grouping grouping =
        plan == null || one.passed() < Advisor.MANY_ROWS || scan.readsRowIds()
            ? null
            : Grouping.of(plan, scan).orElse(null);
    totals.merge(
        new ScanShape(designOf(table, catalog), conditionsOf(scan), grouping),
        one,
        ScanTotals::plus);
  }

  /// That of all nodes, since the table was last altered or given a view.
  public Workload workloadOf(TableState table, Catalog catalog) {
    ScanShape.Design design = designOf(table, catalog);
    Map<ScanShape, ScanTotals> all = new HashMap<>(own(design).scans());
    for (Workload other : neighbours.askAll(READ, design)) {
      other.scans().forEach((shape, sums) -> all.merge(shape, sums, ScanTotals::plus));
    }
    return new Workload(all);
  }

  private Workload own(ScanShape.Design design) {
    return new Workload(
        new HashMap<>(Maps.filterKeys(totals, shape -> shape.design().equals(design))));
  }

  private ScanShape.Design designOf(TableState table, Catalog catalog) {
    return new ScanShape.Design(
        table.id(), table.epochs().definition(), views.reading(catalog, table.id()).size());
  }

  private static List<ScanShape.Condition> conditionsOf(Plan.Scan scan) {
    List<ScanShape.Condition> conditions = new ArrayList<>();
    for (ColumnFilter filter : scan.filters()) {
      boolean isEquality = filter.domain().values(FEW_VALUES).isPresent();
      conditions.add(
          new ScanShape.Condition(
              filter.columnId(), isEquality ? ScanShape.Kind.EQUALITY : ScanShape.Kind.RANGE));
    }
    for (Plan.JoinFilter filter : scan.joinFilters()) {
      conditions.add(new ScanShape.Condition(filter.columnId(), ScanShape.Kind.RUNTIME));
    }
    for (Plan.ThresholdFilter filter : scan.thresholds()) {
      conditions.add(new ScanShape.Condition(filter.columnId(), ScanShape.Kind.RUNTIME));
    }
    return conditions;
  }
}
