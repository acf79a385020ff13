package dev.sheaf.server.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.planner.explain.Explain;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.store.scan.TableScan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Puts the figures of a run beside the operators of its plan.
final class ProfileBuilder {
  private final Measurement run;
  private final QueryPlan plan;
  private final Set<String> silentNodes;
  private final Explain explain;
  private final List<QueryProfile.Operator> operators = new ArrayList<>();
  private final IdentityHashMap<Plan, QueryProfile.Operator> byNode = new IdentityHashMap<>();

  ProfileBuilder(Measurement run) {
    this.run = run;
    this.plan = run.plan;
    this.silentNodes = Sets.difference(run.work.others().keySet(), run.work.reports().keySet());
    this.explain = new Explain(plan);
  }

  QueryProfile build() {
    add(plan.root().root(), 0);
    List<String> footer = new ArrayList<>();
    silentNodes.forEach(name -> footer.add("the figures lack those of " + name));
    Map<String, Long> peaks =
        new TreeMap<>(Maps.transformValues(run.work.reports(), Figures::peakBytes));
    peaks.put(run.work.name(), run.peakBytes());
    peaks.forEach(
        (name, bytes) ->
            footer.add(
                "peak memory%s: %d bytes".formatted(name.isEmpty() ? "" : " on " + name, bytes)));
    return new QueryProfile(
        operators,
        Stream.concat(plan.notes().stream(), footer.stream()).toList(),
        explain.lines(node -> lines(requireNonNull(byNode.get(node)))),
        footer);
  }

  private void add(Plan node, int depth) {
    QueryProfile.Operator operator = describe(node, depth);
    operators.add(operator);
    byNode.put(node, operator);
    List<Plan> inputs =
        node instanceof Plan.Exchange exchange
            ? List.of(plan.fragments().get(exchange.fragmentId()).root())
            : node.inputs();
    inputs.forEach(input -> add(input, depth + 1));
  }

  private QueryProfile.Operator describe(Plan node, int depth) {
    Map<String, Figures.Operator> shares = run.byNode(node);
    Map<String, Long> counters =
        node instanceof Plan.Scan scan
            ? withPlannersPruning(scan, shares.values())
            : Measurement.sum(shares.values());
    List<String> text = explain.textOf(node);
    List<QueryProfile.Share> nodes = new ArrayList<>();
    if (explain.isSpread(node)) {
      shares.forEach(
          (name, share) -> nodes.add(new QueryProfile.Share(name, share.rows(), share.nanos())));
    }
    return new QueryProfile.Operator(
        depth,
        text.getFirst(),
        text.subList(1, text.size()),
        node instanceof Plan.Scan scan && !scan.table().database().isEmpty()
            ? List.of(scan.table().database(), scan.table().definition().name())
            : List.of(),
        explain.estimateOf(node),
        shares.values().stream().mapToLong(Figures.Operator::rows).sum(),
        shares.values().stream().mapToLong(Figures.Operator::nanos).sum(),
        ImmutableMap.copyOf(Maps.filterKeys(counters, name -> !name.startsWith(TableScan.HIDDEN))),
        nodes,
        node instanceof Plan.Scan && silentNodes.isEmpty() ? Funnel.of(counters) : null);
  }

  private Map<String, Long> withPlannersPruning(
      Plan.Scan scan, Collection<Figures.Operator> shares) {
    long times =
        shares.stream()
            .mapToLong(each -> each.counters().getOrDefault(TableScan.SCANS, 0L))
            .max()
            .orElseThrow();
    long inTable =
        times * rowsOf(scan, new TabletSelection(scan.table().partitions().list(), null));
    long inPartitions =
        scan.isWhole()
            ? inTable
            : times * rowsOf(scan, new TabletSelection(scan.tablets().partitions(), null));
    long inBuckets =
        scan.tablets().bucketHashes() == null ? inPartitions : times * rowsOf(scan, scan.tablets());
    Map<String, Long> counters = new LinkedHashMap<>();
    counters.put(Funnel.ROWS_IN_TABLE, inTable);
    counters.put(PruningStep.PARTITIONS.counterName(), inTable - inPartitions);
    counters.put(PruningStep.BUCKETS.counterName(), inPartitions - inBuckets);
    counters.putAll(Measurement.sum(shares));
    // It was counted first, but happens last.
    Long notNeeded = counters.remove(TableScan.ROWS_NOT_NEEDED);
    if (notNeeded != null && notNeeded != 0) {
      counters.put(TableScan.ROWS_NOT_NEEDED, notNeeded);
    }
    return counters;
  }

  /// Deleted ones too, which the scan counts as it removes them.
  private long rowsOf(Plan.Scan scan, TabletSelection tablets) {
    return run.snapshot.storedRows(scan.table(), tablets);
  }

  private static List<String> lines(QueryProfile.Operator operator) {
    List<String> lines = new ArrayList<>();
    operator.counters().forEach((name, count) -> lines.add(name + ": " + count));
    lines.add("rows returned: " + operator.rows());
    lines.add("time: " + QueryProfile.millis(operator.nanos()));
    for (QueryProfile.Share share : operator.nodes()) {
      lines.add(
          "on %s: %d rows, %s"
              .formatted(share.node(), share.rows(), QueryProfile.millis(share.nanos())));
    }
    return lines;
  }
}
