package dev.sheaf.server.query;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sheaf.exec.operator.ValuesSource;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.explain.Explain;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.plan.Whereabouts;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.store.rowset.PartRange;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/// The result of EXPLAIN ANALYZE, as a source that is opened once the query's pipelines have ended.
/// An operator's time is summed over its threads and nodes, so the times may add up to more than
/// the total.
final class Analysis implements Source {
  private final QueryPlan plan;
  private final Coordination work;
  private final Snapshot snapshot;
  private final long startNanos;

  Analysis(QueryPlan plan, Coordination work, Snapshot snapshot, long startNanos) {
    this.plan = plan;
    this.work = work;
    this.snapshot = snapshot;
    this.startNanos = startNanos;
  }

  /// A copy in which no object stands in two places, since nodes are measured by identity.
  static QueryPlan withOwnNodes(QueryPlan plan) {
    List<Fragment> fragments =
        plan.fragments().stream()
            .map(each -> new Fragment(each.id(), copy(each.root()), each.parallel()))
            .toList();
    return new QueryPlan(
        fragments, plan.fields(), plan.estimates(), plan.dispersal(), plan.notes());
  }

  private static Plan copy(Plan node) {
    if (!(node instanceof Plan.Leaf leaf)) {
      return node.withInputs(node.inputs().stream().map(Analysis::copy).toList());
    }
    return switch (leaf) {
      case Plan.Scan scan ->
          new Plan.Scan(
              scan.table(),
              scan.tablets(),
              scan.outputs(),
              scan.filters(),
              scan.thresholds(),
              scan.joinFilters());
      case Plan.ExternalScan scan -> scan.withColumns(scan.columns());
      case Plan.Values values -> new Plan.Values(values.types(), values.rows());
      case Plan.Series(long start, long step, long count) -> new Plan.Series(start, step, count);
      case Plan.SharedScan scan -> new Plan.SharedScan(scan.id(), scan.types());
      case Plan.Upload _, Plan.Exchange _ -> node;
    };
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public Reader open() {
    CompletableFuture<?> reported =
        CompletableFuture.allOf(work.others().values().toArray(CompletableFuture[]::new));
    Supplier<Reader> report = Suppliers.memoize(this::report);
    return () -> reported.isDone() ? report.get().next() : new Pull.Blocked(reported);
  }

  private Reader report() {
    String totalTime = "total time: " + millis(System.nanoTime() - startNanos);
    Map<String, Figures> byNode =
        new TreeMap<>(Maps.transformValues(work.others(), CompletableFuture::join));
    byNode.put(work.name(), work.own().figures());
    IdentityHashMap<Plan, Map<String, Figures.Operator>> byOperator = new IdentityHashMap<>();
    List<Plan> operators =
        plan.fragments().stream().flatMap(each -> Plans.operators(each.root()).stream()).toList();
    for (int index = 0; index < operators.size(); index++) {
      int position = index;
      byOperator.put(
          operators.get(index),
          Maps.transformValues(byNode, figures -> figures.operators().get(position)));
    }
    List<String> lines =
        new ArrayList<>(
            Explain.lines(plan, node -> notes(node, requireNonNull(byOperator.get(node)))));
    lines.add(totalTime);
    byNode.forEach(
        (name, figures) ->
            lines.add(
                "peak memory%s: %d bytes"
                    .formatted(name.isEmpty() ? "" : " on " + name, figures.peakBytes())));
    List<List<Value>> rows = Lists.transform(lines, line -> List.of(Value.of(line)));
    return new ValuesSource(List.of(DataType.VARCHAR), rows, work.own().context().workspace())
        .open();
  }

  private List<String> notes(Plan node, Map<String, Figures.Operator> byNode) {
    Map<String, Long> counters = new LinkedHashMap<>();
    if (node instanceof Plan.Scan scan) {
      countPlannersPruning(scan, counters);
    }
    byNode
        .values()
        .forEach(
            each ->
                each.counters().forEach((name, count) -> counters.merge(name, count, Long::sum)));
    counters.put("rows returned", byNode.values().stream().mapToLong(Figures.Operator::rows).sum());
    List<String> notes = new ArrayList<>();
    counters.forEach((name, count) -> notes.add(name + ": " + count));
    notes.add("time: " + millis(byNode.values().stream().mapToLong(Figures.Operator::nanos).sum()));
    if (new Whereabouts(plan.fragments()).isSpread(node)) {
      byNode.forEach(
          (name, share) ->
              notes.add("on %s: %d rows, %s".formatted(name, share.rows(), millis(share.nanos()))));
    }
    return notes;
  }

  /// This visits every tablet of the table, which is why a plain query does not count them.
  private void countPlannersPruning(Plan.Scan scan, Map<String, Long> counters) {
    long inTable = rowsOf(scan, new TabletSelection(scan.table().partitions().list(), null));
    long inPartitions = rowsOf(scan, new TabletSelection(scan.tablets().partitions(), null));
    long inBuckets = rowsOf(scan, scan.tablets());
    counters.put("rows in table", inTable);
    counters.put(PruningStep.PARTITIONS.counterName(), inTable - inPartitions);
    counters.put(PruningStep.BUCKETS.counterName(), inPartitions - inBuckets);
  }

  /// Deleted ones too, which the scan counts as it removes them.
  private long rowsOf(Plan.Scan scan, TabletSelection tablets) {
    return snapshot.parts(scan.table(), tablets, false).stream().mapToLong(PartRange::to).sum();
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.3f ms", nanos / 1e6);
  }
}
