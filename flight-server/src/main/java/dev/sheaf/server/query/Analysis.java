package dev.sheaf.server.query;

import dev.sheaf.exec.operator.ValuesSource;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.explain.Explain;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.store.rowset.PartRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/// The result of EXPLAIN ANALYZE, as a source that is opened once the query's pipelines have ended.
/// An operator's time is summed over its threads, so the times may add up to more than the total.
final class Analysis implements Source {
  private final QueryPlan plan;
  private final Function<Plan, Profile> profiles;
  private final RunContext context;
  private final long startNanos;

  Analysis(QueryPlan plan, Function<Plan, Profile> profiles, RunContext context, long startNanos) {
    this.plan = plan;
    this.profiles = profiles;
    this.context = context;
    this.startNanos = startNanos;
  }

  /// A copy in which no object stands in two places, since nodes are measured by identity.
  static QueryPlan withOwnNodes(QueryPlan plan) {
    List<Fragment> fragments =
        plan.fragments().stream()
            .map(each -> new Fragment(each.id(), copy(each.root()), each.parallel()))
            .toList();
    return new QueryPlan(fragments, plan.fields(), plan.estimates());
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
      case Plan.ExternalScan scan -> new Plan.ExternalScan(scan.table(), scan.columns());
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
    String totalTime = "total time: " + millis(System.nanoTime() - startNanos);
    String peakMemory = "peak memory: " + context.workspace().memory().peakBytes() + " bytes";
    List<List<Value>> rows =
        Stream.concat(Explain.lines(plan, this::notes).stream(), Stream.of(totalTime, peakMemory))
            .map(line -> List.of(Value.of(line)))
            .toList();
    return new ValuesSource(List.of(DataType.VARCHAR), rows, context.workspace()).open();
  }

  private List<String> notes(Plan node) {
    Profile profile = profiles.apply(node);
    Map<String, Long> counters = new LinkedHashMap<>();
    if (node instanceof Plan.Scan scan) {
      countPlannersPruning(scan, counters);
    }
    counters.putAll(profile.counters());
    counters.put("rows returned", profile.outputRows());
    List<String> notes = new ArrayList<>();
    counters.forEach((name, count) -> notes.add(name + ": " + count));
    notes.add("time: " + millis(profile.nanos()));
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
    return context.snapshot().parts(scan.table(), tablets, false).stream()
        .mapToLong(PartRange::to)
        .sum();
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.3f ms", nanos / 1e6);
  }
}
