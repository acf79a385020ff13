package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Moves each conjunct of a filter as near to the scan as it can go.
final class PushDownPredicates {
  /// A conjunct grows as computed columns are written into it, at worst doubling each time.
  private static final int LARGEST_GROWN_CONJUNCT = 100;

  private PushDownPredicates() {}

  static Plan apply(Plan plan) {
    return plan instanceof Plan.Filter(Plan input, Expression condition)
        ? push(input, Expressions.conjuncts(condition))
        : plan;
  }

  private static Plan push(Plan plan, List<Expression> conjuncts) {
    if (conjuncts.isEmpty()) {
      return plan;
    }
    return switch (plan) {
      case Plan.Filter(Plan input, Expression condition) ->
          push(
              input,
              Stream.concat(Expressions.conjuncts(condition).stream(), conjuncts.stream())
                  .toList());
      case Plan.Sort sort -> sort.withInput(push(sort.input(), conjuncts));
      case Plan.Project project -> through(project, project.expressions(), conjuncts);
      case Plan.Aggregate aggregate when !aggregate.keys().isEmpty() -> {
        List<DataType> types = aggregate.input().types();
        yield through(
            aggregate,
            aggregate.keys().stream()
                .<Expression>map(key -> new Column(key, types.get(key)))
                .toList(),
            conjuncts);
      }
      case Plan.Aggregate _, Plan.Limit _, Plan.TopN _, Plan.Leaf _ -> filter(plan, conjuncts);
      default -> throw new UnsupportedOperationException("TODO");
    };
  }

  /// `sources` says how the operator's first columns come from its input.
  private static Plan through(
      Plan.Unary plan, List<Expression> sources, List<Expression> conjuncts) {
    List<Expression> above = new ArrayList<>();
    List<Expression> below = new ArrayList<>();
    for (Expression conjunct : conjuncts) {
      // A conjunct that may fail must not see the rows that an earlier one guards it from.
      Optional<Expression> moved =
          onInput(conjunct, sources).filter(it -> above.isEmpty() || cannotFail(it));
      moved.ifPresentOrElse(below::add, () -> above.add(conjunct));
    }
    return filter(plan.withInput(push(plan.input(), below)), above);
  }

  private static Optional<Expression> onInput(Expression conjunct, List<Expression> sources) {
    BitSet columns = conjunct.columns();
    if (columns.length() > sources.size()) {
      return Optional.empty();
    }
    Expression moved = conjunct.replaceColumns(column -> sources.get(column.index()));
    boolean grew = columns.stream().anyMatch(column -> !(sources.get(column) instanceof Column));
    int[] nodes = {0};
    boolean isTooLarge = grew && moved.anyMatch(_ -> ++nodes[0] > LARGEST_GROWN_CONJUNCT);
    return isTooLarge || !moved.isDeterministic() ? Optional.empty() : Optional.of(moved);
  }

  private static boolean cannotFail(Expression conjunct) {
    return ValueTest.of(conjunct).subject() instanceof Column;
  }

  static Plan filter(Plan input, List<Expression> conjuncts) {
    return conjuncts.isEmpty() ? input : new Plan.Filter(input, Expressions.and(conjuncts));
  }
}
