package dev.sheaf.planner.optimize;

import com.google.common.collect.Lists;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/// Computes once for each group, not for each row, a key that is a function of other keys.
final class DropDependentKeys {
  private DropDependentKeys() {}

  static Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Aggregate aggregate
        && aggregate.input() instanceof Plan.Project project)) {
      return plan;
    }
    List<Expression> keys = Lists.transform(aggregate.keys(), project.expressions()::get);
    BitSet grouped = new BitSet();
    for (Expression key : keys) {
      // 0.0 and -0.0 are one group, which a function may tell apart.
      if (key instanceof Expression.Column(int index, DataType type)
          && !type.contains(DataType::isFloatingPoint)) {
        grouped.set(index);
      }
    }
    List<Integer> kept = new ArrayList<>();
    for (int key : aggregate.keys()) {
      if (!dependsOn(project.expressions().get(key), grouped)) {
        kept.add(key);
      }
    }
    // With no keys at all, there would be a group even of no rows.
    if (kept.isEmpty() || kept.size() == keys.size()) {
      return plan;
    }
    Plan fewer = new Plan.Aggregate(project, kept, aggregate.calls());
    List<Expression> keptKeys = Lists.transform(kept, project.expressions()::get);
    Function<Expression, Expression> output =
        key -> new Expression.Column(keptKeys.indexOf(key), key.type());
    List<Expression> outputs = new ArrayList<>();
    for (Expression key : keys) {
      outputs.add(dependsOn(key, grouped) ? key.replaceColumns(output::apply) : output.apply(key));
    }
    for (int call = kept.size(); call < fewer.types().size(); call++) {
      outputs.add(new Expression.Column(call, fewer.types().get(call)));
    }
    return keys.stream().allMatch(Expression::isDeterministic)
        ? new Plan.Project(fewer, outputs)
        : plan;
  }

  private static boolean dependsOn(Expression key, BitSet grouped) {
    return !(key instanceof Expression.Column) && key.columns().stream().allMatch(grouped::get);
  }
}
