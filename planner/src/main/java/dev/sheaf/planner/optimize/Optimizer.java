package dev.sheaf.planner.optimize;

import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.planner.decorrelate.Decorrelator;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// Applies the rewrites that the settings allow, and cuts the result into fragments.
public final class Optimizer {
  private final Settings settings;
  private final StatementTime time;
  private final Function<Table, Optional<TableStatistics>> statistics;

  public Optimizer(Settings settings, StatementTime time) {
    this(settings, time, _ -> Optional.empty());
  }

  public Optimizer(
      Settings settings,
      StatementTime time,
      Function<Table, Optional<TableStatistics>> statistics) {
    this.statistics = statistics;
    this.settings = settings;
    this.time = time;
  }

  /// For rows that go to a client, in order.
  public QueryPlan planQuery(Plan plan, List<Field> fields) {
    return new QueryPlan(Fragmenter.cut(optimize(plan), /* gatherResult= */ true), fields);
  }

  /// For rows that go into a table, from any thread.
  public QueryPlan planWrite(Plan plan, List<Field> fields) {
    return new QueryPlan(Fragmenter.cut(optimize(plan), /* gatherResult= */ false), fields);
  }

  private Plan optimize(Plan bound) {
    ConstantFolder constants = new ConstantFolder(time);
    Plan plan = Decorrelator.apply(bound);
    plan = apply(Rewrite.CONSTANT_FOLDING, plan, new FoldConstants(constants));
    plan = apply(Rewrite.CONDITION_SIMPLIFICATION, plan, SimplifyConditions::apply);
    if (settings.isOn(Rewrite.PREDICATE_PUSHDOWN)) {
      plan = new PushDownPredicates(settings, constants).apply(plan);
    }
    plan = apply(Rewrite.EMPTY_INPUT_REMOVAL, plan, PropagateEmptiness::apply);
    plan = apply(Rewrite.SCAN_FILTERS, plan, new FilterInScan(settings, time));
    plan = Plans.rewrite(plan, FindJoinKeys::apply);
    plan = apply(Rewrite.TOP_N, plan, new LimitSortToTopN(settings));
    plan = apply(Rewrite.NARROW_AGGREGATES, plan, NarrowAggregates::apply);
    if (settings.isOn(Rewrite.COLUMN_PRUNING)) {
      plan = new PruneColumns(settings).apply(plan);
    }
    return apply(Rewrite.SUMMARY_SCANS, plan, SummarizeInScan::apply);
  }

  private Plan apply(Rewrite rewrite, Plan plan, UnaryOperator<Plan> rule) {
    return settings.isOn(rewrite) ? Plans.rewrite(plan, rule) : plan;
  }
}
