package dev.sheaf.server.query;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.Aggregation;
import dev.sheaf.exec.exchange.Exchange;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.operator.FilterOperator;
import dev.sheaf.exec.operator.LimitOperator;
import dev.sheaf.exec.operator.ProjectOperator;
import dev.sheaf.exec.operator.SeriesSource;
import dev.sheaf.exec.operator.ValuesSource;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.sort.Sort;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.sort.TopN;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.store.scan.MemoryRows;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/// Builds the pipelines for one run of a plan. On one node, an exchange is a queue.
final class PipelineBuilder {
  private final QueryPlan query;
  private final SegmentStore store;
  private final RunContext context;
  private final Workspace workspace;
  private final StatementTime time;
  private final PipelineGraph graph = new PipelineGraph();
  private final IdentityHashMap<Plan, Profile> profiles = new IdentityHashMap<>();

  /// The filters of the top Ns whose inputs are being built.
  private final Map<Plan.ThresholdFilter, RuntimeFilter> thresholds = new HashMap<>();

  PipelineBuilder(QueryPlan query, SegmentStore store, RunContext context) {
    this.query = query;
    this.store = store;
    this.context = context;
    this.workspace = context.workspace();
    this.time = new StatementTime(context.settings().timeZone(), context.now());
  }

  /// The plan's rows: on one thread and in order, unless its last fragment is parallel.
  Flow result() {
    return build(query.root().root());
  }

  Profile profileOf(Plan plan) {
    return profiles.computeIfAbsent(plan, _ -> new Profile());
  }

  private Flow build(Plan plan) {
    Profile profile = profileOf(plan);
    return switch (plan) {
      case Plan.Scan scan -> graph.from(scan(scan, profile), profile);
      case Plan.ExternalScan(ExternalTable table, List<Integer> columns) ->
          graph.from(table.open(columns, workspace), profile);
      case Plan.Values(List<DataType> types, List<List<Value>> rows) ->
          graph.from(new ValuesSource(types, rows, workspace), profile);
      case Plan.Series(long start, long step, long count) ->
          graph.from(new SeriesSource(start, step, count, workspace), profile);
      case Plan.Upload _ -> graph.from(requireNonNull(context.upload()), profile);
      case Plan.Exchange exchange -> gather(exchange, RowWindow.ALL);
      case Plan.Filter(Plan input, Expression condition) ->
          build(input).through(new FilterOperator(condition, time, workspace), profile);
      case Plan.Project(Plan input, List<Expression> expressions) ->
          build(input).through(new ProjectOperator(expressions, time, workspace), profile);
      case Plan.Aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls) ->
          Aggregation.add(build(input), keys, calls, input.types(), workspace, profile);
      case Plan.Sort(Plan input, List<SortKey> keys) ->
          Sort.add(build(input), input.types(), keys, RowWindow.ALL, workspace, profile);
      case Plan.TopN top -> topN(top, profile);
      case Plan.Limit(Plan input, long offset, long count) -> {
        RowWindow window = new RowWindow(offset, count);
        Flow rows =
            input instanceof Plan.Exchange exchange ? gather(exchange, window) : build(input);
        yield rows.onOneThread().through(new LimitOperator(window, workspace), profile);
      }
      default -> throw new UnsupportedOperationException("TODO");
    };
  }

  /// @param wanted no thread need produce rows past its end
  private Flow gather(Plan.Exchange exchange, RowWindow wanted) {
    Flow rows = build(query.fragments().get(exchange.fragmentId()).root());
    if (wanted.end() < Long.MAX_VALUE) {
      rows.through(new LimitOperator(new RowWindow(0, wanted.end()), workspace), new Profile());
    }
    return Exchange.gather(rows, workspace, profileOf(exchange));
  }

  private Flow topN(Plan.TopN top, Profile profile) {
    Plan.ThresholdFilter threshold = top.threshold();
    RuntimeFilter filter = null;
    if (threshold != null) {
      filter = new RuntimeFilter(threshold.columnId(), threshold.type(), threshold.preference());
      thresholds.put(threshold, filter);
    }
    RowWindow window = new RowWindow(0, top.count());
    return TopN.add(
        build(top.input()), top.types(), top.keys(), window, filter, workspace, profile);
  }

  private Source scan(Plan.Scan scan, Profile profile) {
    List<SegmentInfo> segments = new ArrayList<>();
    List<MemoryRows> unflushed = new ArrayList<>();
    for (Partition partition : scan.tablets().partitions()) {
      BitSet buckets = scan.tablets().buckets(partition);
      for (int bucket = buckets.nextSetBit(0);
          bucket >= 0;
          bucket = buckets.nextSetBit(bucket + 1)) {
        TabletRows rows = context.snapshot().tablet(scan.table(), partition, bucket);
        segments.addAll(rows.segments());
        unflushed.addAll(rows.unflushed());
      }
    }
    List<RuntimeFilter> runtimeFilters = new ArrayList<>();
    for (Plan.ThresholdFilter threshold : scan.thresholds()) {
      runtimeFilters.add(requireNonNull(thresholds.remove(threshold)));
    }
    ScanRequest request =
        new ScanRequest(
            scan.outputs(), scan.filters(), runtimeFilters, context.settings().pruningSteps());
    return new TableScan(store, segments, unflushed, request, workspace, profile);
  }
}
