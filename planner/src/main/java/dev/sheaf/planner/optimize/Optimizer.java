package dev.sheaf.planner.optimize;

import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Applies the rewrites that the settings allow, and cuts the result into fragments.
public final class Optimizer {
  private final Settings settings;
  private final StatementTime time;

  public Optimizer(Settings settings, StatementTime time) {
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
    Plan plan = apply(Rewrite.CONSTANT_FOLDING, bound, new FoldConstants(new ConstantFolder(time)));
    plan = apply(Rewrite.PREDICATE_PUSHDOWN, plan, PushDownPredicates::apply);
    plan = apply(Rewrite.SCAN_FILTERS, plan, new FilterInScan(settings, time));
    plan = apply(Rewrite.TOP_N, plan, new LimitSortToTopN(settings));
    plan = apply(Rewrite.NARROW_AGGREGATES, plan, NarrowAggregates::apply);
    if (settings.isOn(Rewrite.COLUMN_PRUNING)) {
      plan = PruneColumns.apply(plan);
    }
    return apply(Rewrite.SUMMARY_SCANS, plan, SummarizeInScan::apply);
  }

  private Plan apply(Rewrite rewrite, Plan plan, UnaryOperator<Plan> rule) {
    return settings.isOn(rewrite) ? bottomUp(plan, rule) : plan;
  }

  /// A rule looks at one operator, and returns it if it has nothing to do.
  private static Plan bottomUp(Plan plan, UnaryOperator<Plan> rule) {
    List<Plan> inputs = new ArrayList<>(plan.inputs());
    inputs.replaceAll(input -> bottomUp(input, rule));
    return rule.apply(plan.withInputs(inputs));
  }
}
