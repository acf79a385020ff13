package dev.sheaf.server.query;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/// The figures of one run of a plan, to be read once its pipelines have ended.
public final class Measurement {
  final QueryPlan plan;
  final Coordination work;
  final Snapshot snapshot;
  private final Supplier<IdentityHashMap<Plan, Integer>> positions =
      Suppliers.memoize(this::numberOperators);

  /// @param plan as [#withOwnNodes] gave it
  Measurement(QueryPlan plan, Coordination work, Snapshot snapshot) {
    this.plan = plan;
    this.work = work;
    this.snapshot = snapshot;
  }

  /// A copy in which no object stands in two places, since nodes are measured by identity.
  static QueryPlan withOwnNodes(QueryPlan plan) {
    List<Fragment> fragments = new ArrayList<>(plan.fragments());
    fragments.replaceAll(each -> new Fragment(each.id(), copy(each.root()), each.parallel()));
    return new QueryPlan(
        fragments, plan.fields(), plan.estimates(), plan.dispersal(), plan.notes());
  }

  public QueryPlan plan() {
    return plan;
  }

  /// Those of the result, or of what a write was given.
  public long rows() {
    return work.own().profileOf(plan.root().root()).outputRows();
  }

  /// On this node.
  public long peakBytes() {
    return work.own().context().workspace().memory().peakBytes();
  }

  /// One operator's, summed over the nodes that have reported.
  public Map<String, Long> counters(Plan operator) {
    return work.others().isEmpty()
        ? work.own().profileOf(operator).counters()
        : sum(byNode(operator).values());
  }

  /// This visits every tablet of each table, which is why a plain query does without it.
  public QueryProfile profile() {
    return new ProfileBuilder(this).build();
  }

  /// By the names of the nodes that have reported.
  Map<String, Figures.Operator> byNode(Plan operator) {
    Map<String, Figures.Operator> figures = new TreeMap<>();
    figures.put(work.name(), new Figures.Operator(work.own().profileOf(operator)));
    work.reports()
        .forEach(
            (name, report) ->
                figures.put(
                    name, report.operators().get(requireNonNull(positions.get().get(operator)))));
    return figures;
  }

  static Map<String, Long> sum(Collection<Figures.Operator> shares) {
    Map<String, Long> counters = new LinkedHashMap<>();
    shares.forEach(
        each -> each.counters().forEach((name, count) -> counters.merge(name, count, Long::sum)));
    return counters;
  }

  private IdentityHashMap<Plan, Integer> numberOperators() {
    IdentityHashMap<Plan, Integer> numbers = new IdentityHashMap<>();
    plan.fragments()
        .forEach(
            each ->
                Plans.operators(each.root()).forEach(node -> numbers.put(node, numbers.size())));
    return numbers;
  }

  private static Plan copy(Plan node) {
    if (!(node instanceof Plan.Leaf leaf)) {
      List<Plan> inputs = new ArrayList<>(node.inputs());
      inputs.replaceAll(Measurement::copy);
      return node.withInputs(inputs);
    }
    return switch (leaf) {
      case Plan.Scan scan -> scan.withOutputs(scan.outputs());
      case Plan.ExternalScan scan -> scan.withColumns(scan.columns());
      case Plan.Values values -> new Plan.Values(values.types(), values.rows());
      case Plan.Series(long start, long step, long count) -> new Plan.Series(start, step, count);
      case Plan.SharedScan scan -> new Plan.SharedScan(scan.id(), scan.types());
      case Plan.Upload upload -> new Plan.Upload(upload.types());
      case Plan.Exchange _ -> node;
    };
  }
}
