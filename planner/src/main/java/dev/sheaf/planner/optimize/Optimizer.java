package dev.sheaf.planner.optimize;

import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.Locations;
import dev.sheaf.planner.decorrelate.Decorrelator;
import dev.sheaf.planner.distribute.Distributor;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.estimate.Statistics;
import dev.sheaf.planner.order.OrderJoins;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.view.ViewCatalog;
import dev.sheaf.planner.view.ViewRewrite;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Applies the rewrites that the settings allow, and cuts the result into fragments.
public final class Optimizer {
  private final Settings settings;
  private final StatementTime time;
  private final Statistics statistics;
  private final @Nullable Locations locations;

  /// @param locations null on a node that runs alone
  public Optimizer(
      Settings settings, StatementTime time, Statistics statistics, @Nullable Locations locations) {
    this.locations = locations;
    this.settings = settings;
    this.time = time;
    this.statistics = statistics;
  }

  /// For rows that go to a client, in order.
  public QueryPlan planQuery(Plan plan, List<Field> fields) {
    return finish(optimize(normalize(plan)), fields, /* gatherResult= */ true);
  }

  /// Likewise, with the help of materialized views.
  ///
  /// @param explains whether the plan is to say which were used, or why none was
  public QueryPlan planQuery(Plan plan, List<Field> fields, ViewCatalog views, boolean explains) {
    // A view's joins come back as cross joins.
    if (!settings.isOn(Rewrite.MATERIALIZED_VIEW_REWRITE)
        || !settings.isOn(Rewrite.PREDICATE_PUSHDOWN)) {
      return planQuery(plan, fields);
    }
    ViewRewrite rewrite = new ViewRewrite(views, time, this::narrow, explains);
    Plan normal = normalize(plan);
    Plan rewritten = rewrite.apply(normal);
    QueryPlan best =
        finish(
            optimize(Plans.isSame(rewritten, normal) ? normal : fold(rewritten)),
            fields,
            /* gatherResult= */ true);
    return explains ? best.with(rewrite.notes()) : best;
  }

  /// The form in which queries are compared with views.
  public Plan normalize(Plan bound) {
    return fold(Decorrelator.apply(bound));
  }

  private Plan fold(Plan plan) {
    return apply(Rewrite.CONSTANT_FOLDING, plan, new FoldConstants(new ConstantFolder(time)));
  }

  private Plan narrow(Plan plan) {
    Plan pushed = new PushDownPredicates(settings, new ConstantFolder(time)).apply(plan);
    return apply(Rewrite.SCAN_FILTERS, pushed, new FilterInScan(settings, time));
  }

  /// For rows that go into a table, from any thread.
  public QueryPlan planWrite(Plan plan) {
    // A single-row INSERT would spend more time in the other rules than in its commit.
    boolean isValues =
        Plans.count(plan, it -> !(it instanceof Plan.Project || it instanceof Plan.Values)) == 0;
    Plan best = isValues ? simplify(fold(plan)) : optimize(normalize(plan));
    return finish(best, List.of(), /* gatherResult= */ false);
  }

  private QueryPlan finish(Plan plan, List<Field> fields, boolean gatherResult) {
    return Distributor.plan(
        new Distributor.Request(plan, fields, gatherResult, statistics, settings), locations);
  }

  private Plan optimize(Plan normal) {
    Plan plan = simplify(normal);
    plan = apply(Rewrite.WINDOW_TOTALS, plan, JoinWindowTotals::apply);
    boolean combinesRows =
        Plans.count(plan, it -> it.inputs().size() > 1 || it instanceof Plan.Expand) > 0;
    if (combinesRows) {
      plan = prune(plan);
      plan = settings.isOn(Rewrite.AGGREGATE_SHARING) ? ShareAggregates.apply(plan) : plan;
      plan = chooseByCost(plan);
    }
    plan = apply(Rewrite.WINDOW_MERGING, prune(plan), WindowRules::merge);
    plan = apply(Rewrite.WINDOW_LIMITS, plan, WindowRules::limit);
    if (settings.isOn(PruningStep.RUNTIME_FILTERS)) {
      plan = Plans.rewrite(plan, PlaceThresholds::apply);
    }
    plan = apply(Rewrite.SUMMARY_SCANS, plan, SummarizeInScan::apply);
    // Last, since the other rules take a scan's outputs to be whole columns.
    Plan inParts = settings.isOn(Rewrite.COLUMN_PARTS) ? ReadColumnParts.apply(plan) : plan;
    return Plans.isSame(inParts, plan) ? plan : prune(inParts);
  }

  /// The rewrites that are right to make whatever the tables hold.
  private Plan simplify(Plan normal) {
    ConstantFolder constants = new ConstantFolder(time);
    Plan plan = apply(Rewrite.SHARED_TABLE_INLINING, normal, InlineSharedTables::apply);
    plan = apply(Rewrite.CONDITION_SIMPLIFICATION, plan, SimplifyConditions::apply);
    if (settings.isOn(Rewrite.PREDICATE_PUSHDOWN)) {
      plan = new PushDownPredicates(settings, constants).apply(plan);
    }
    plan = apply(Rewrite.EMPTY_INPUT_REMOVAL, plan, PropagateEmptiness::apply);
    plan = apply(Rewrite.SCAN_FILTERS, plan, new FilterInScan(settings, time));
    plan = Plans.rewrite(plan, new PushDownLimits(settings));
    plan = apply(Rewrite.DEPENDENT_KEYS, plan, DropDependentKeys::apply);
    plan = apply(Rewrite.SHIFTED_SUMS, plan, SplitShiftedSums::apply);
    return apply(Rewrite.NARROW_AGGREGATES, plan, NarrowAggregates::apply);
  }

  private Plan chooseByCost(Plan simplified) {
    Estimator estimator = new Estimator(statistics, List.of(simplified));
    Plan plan = orderJoins(simplified, estimator);
    if (settings.isOn(Rewrite.AGGREGATE_PUSHDOWN)) {
      Plan pushed = new PushDownAggregates(estimator).apply(plan);
      plan = Plans.isSame(pushed, plan) ? plan : orderJoins(pushed, estimator);
    }
    if (settings.isOn(Rewrite.SEMI_JOIN_REDUCTION)) {
      Plan reduced = new ReduceBySemiJoin(estimator, plan).apply(plan);
      estimator =
          Plans.isSame(reduced, plan) ? estimator : new Estimator(statistics, List.of(reduced));
      plan = reduced;
    }
    plan = Plans.rewrite(plan, FindJoinKeys::apply);
    return settings.isOn(Rewrite.JOIN_FILTERS) && settings.isOn(PruningStep.RUNTIME_FILTERS)
        ? new PlaceJoinFilters(estimator).apply(plan)
        : plan;
  }

  private Plan orderJoins(Plan plan, Estimator estimator) {
    return settings.isOn(Rewrite.JOIN_ORDERING) ? new OrderJoins(estimator).apply(plan) : plan;
  }

  private Plan prune(Plan plan) {
    return settings.isOn(Rewrite.COLUMN_PRUNING) ? new PruneColumns(settings).apply(plan) : plan;
  }

  private Plan apply(Rewrite rewrite, Plan plan, UnaryOperator<Plan> rule) {
    return settings.isOn(rewrite) ? Plans.rewrite(plan, rule) : plan;
  }
}
