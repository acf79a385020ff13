package dev.sheaf.planner.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Builds and walks plans.
public final class Plans {
  private Plans() {}

  public static Plan filter(Plan input, Collection<Expression> conjuncts) {
    return conjuncts.isEmpty()
        ? input
        : new Plan.Filter(input, Expressions.and(List.copyOf(conjuncts)));
  }

  /// Two projections become one only if either just picks columns, so no expression grows.
  public static Plan project(Plan input, List<Expression> expressions) {
    if (areInPlace(expressions) && expressions.size() == input.types().size()) {
      return input;
    }
    if (input instanceof Plan.Project(Plan source, List<Expression> inner)
        && (Columns.areBare(expressions) || Columns.areBare(inner))) {
      return project(
          source, expressions.stream().map(each -> Columns.inline(each, inner)).toList());
    }
    return new Plan.Project(input, List.copyOf(expressions));
  }

  public static Plan noRows(List<DataType> types) {
    return new Plan.Values(List.copyOf(types), List.of());
  }

  /// The same object if no input changes.
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> mapper) {
    List<Plan> inputs = plan.inputs();
    List<Plan> mapped = inputs;
    for (int index = 0; index < inputs.size(); index++) {
      Plan input = mapper.apply(inputs.get(index));
      if (!isSame(input, inputs.get(index))) {
        mapped = isSame(mapped, inputs) ? new ArrayList<>(inputs) : mapped;
        mapped.set(index, input);
      }
    }
    return isSame(mapped, inputs) ? plan : plan.withInputs(mapped);
  }

  /// Applies a rule to every operator, inputs first. A rule returns an operator that it leaves
  /// alone.
  public static Plan rewrite(Plan plan, UnaryOperator<Plan> rule) {
    return rule.apply(mapInputs(plan, input -> rewrite(input, rule)));
  }

  /// How many operators, this one included, pass the test.
  public static int count(Plan plan, Predicate<Plan> test) {
    int count = test.test(plan) ? 1 : 0;
    for (Plan input : plan.inputs()) {
      count += count(input, test);
    }
    return count;
  }

  /// An operator before its inputs, and those in order.
  public static List<Plan> operators(Plan plan) {
    return ImmutableList.copyOf(Traverser.forTree(Plan::inputs).depthFirstPreOrder(plan));
  }

  public static List<Plan.Scan> scans(Plan plan) {
    return ImmutableList.copyOf(Iterables.filter(operators(plan), Plan.Scan.class));
  }

  /// By id, the plan that gives the rows of each shared table, or the first rows of a recursion.
  public static Map<Integer, Plan> sharedTables(List<Plan> roots) {
    Map<Integer, Plan> tables = new HashMap<>();
    for (Plan plan : roots) {
      switch (plan) {
        case Plan.With with -> tables.put(with.id(), with.left());
        case Plan.Recursion recursion -> tables.put(recursion.id(), recursion.left());
        default -> {}
      }
      tables.putAll(sharedTables(plan.inputs()));
    }
    return tables;
  }

  /// An id that no shared table of the plan has, and above which none has any.
  public static int unusedId(Plan plan) {
    return sharedTables(List.of(plan)).keySet().stream().reduce(0, Math::max) + 1;
  }

  /// Whether a rule has returned what it was given. `equals` would compare whole trees.
  @SuppressWarnings("ReferenceEquality")
  public static boolean isSame(Object first, @Nullable Object second) {
    return first == second;
  }

  private static boolean areInPlace(List<Expression> expressions) {
    for (int position = 0; position < expressions.size(); position++) {
      if (!(expressions.get(position) instanceof Column column && column.index() == position)) {
        return false;
      }
    }
    return true;
  }

  /// Those that an operator applies as it scans.
  public static List<Plan.JoinFilter> joinFiltersAt(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> scan.joinFilters();
      case Plan.ExternalScan scan -> scan.joinFilters();
      default -> List.of();
    };
  }
}
