package dev.sheaf.planner.view;

import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Chooses what a view stores. Where it can, that is the groups below its HAVING, windows and ORDER
/// BY, with measures that can be combined; otherwise it is the view's own rows.
///
/// @param rows whose outputs are the stored values, by which any measures are grouped
/// @param measures none unless it is grouped, and then [Measure#ROWS] first
/// @param order positions among the values
record ViewLayout(Block rows, List<Measure> measures, List<Integer> order) {

  /// @param sortColumns positions among the plan's columns, or none to follow its ORDER BY
  static ViewLayout of(Plan plan, List<Integer> sortColumns) {
    List<Expression> order = Columns.at(sortColumns, plan);
    return grouped(plan, order).orElseGet(() -> copied(plan, Columns.of(plan), order));
  }

  boolean isGrouped() {
    return !measures.isEmpty();
  }

  List<Expression> values() {
    return rows.outputs();
  }

  /// Whether the call needs only the different values of its arguments, and those can be keys.
  static boolean takesKeys(AggregateCall call, List<Expression> inputs) {
    return (call.distinct() || call.function().ignoresDuplicates())
        && call.filter() == AggregateCall.NO_FILTER
        && call.order().isEmpty()
        && call.arguments().stream()
            .map(at -> inputs.get(at).type())
            .allMatch(type -> type.isComparable() && !hasFloats(type));
  }

  /// Grouping makes -0.0 and 0.0 one, which some functions tell apart.
  static boolean hasFloats(DataType type) {
    return type.isFloatingPoint()
        || type.fields().stream().anyMatch(part -> hasFloats(part.type()));
  }

  private static Optional<ViewLayout> grouped(Plan plan, List<Expression> order) {
    return switch (plan) {
      case Plan.Project(Plan input, List<Expression> expressions) ->
          grouped(input, below(order, expressions));
      case Plan.Sort sort -> grouped(sort.input(), order.isEmpty() ? keysOf(sort) : order);
      case Plan.Filter _, Plan.Limit _, Plan.Window _ -> {
        Plan input = plan.inputs().getFirst();
        yield grouped(
            input,
            order.stream()
                .filter(each -> each.columns().length() <= input.types().size())
                .toList());
      }
      case Plan.Aggregate aggregate -> grouped(aggregate, Block.of(aggregate.input()), order);
      default -> Optional.empty();
    };
  }

  private static Optional<ViewLayout> grouped(
      Plan.Aggregate aggregate, Block block, List<Expression> order) {
    List<Expression> declared = aggregate.keys().stream().map(block.outputs()::get).toList();
    List<Expression> keys = new ArrayList<>(declared);
    Set<Measure> measures = new LinkedHashSet<>(List.of(Measure.ROWS));
    for (AggregateCall call : aggregate.calls()) {
      Optional<Measure.Split> split = Measure.split(call, block.outputs());
      if (split.isPresent()) {
        measures.addAll(split.get().measures());
      } else if (takesKeys(call, block.outputs())) {
        call.arguments().forEach(at -> keys.add(block.outputs().get(at)));
      } else {
        return Optional.empty();
      }
    }
    for (Measure measure : List.copyOf(measures)) {
      if (measure.function() == AggregateFunction.SUM) {
        measures.add(measure.valueCount());
      }
    }
    List<Expression> byKeys =
        below(
            order.stream().filter(each -> each.columns().length() <= declared.size()).toList(),
            declared);
    return Optional.of(
        of(
            block.with(keys),
            List.copyOf(measures),
            Stream.concat(byKeys.stream(), keys.stream()).toList()));
  }

  private static ViewLayout copied(Plan plan, List<Expression> outputs, List<Expression> order) {
    if (plan instanceof Plan.Project(Plan.Sort sort, List<Expression> expressions)) {
      return copied(sort, below(outputs, expressions), below(order, expressions));
    }
    if (plan instanceof Plan.Sort sort) {
      return copied(
          sort.input(),
          Stream.concat(outputs.stream(), keysOf(sort).stream()).toList(),
          order.isEmpty() ? keysOf(sort) : order);
    }
    Block block = Block.of(plan);
    return of(
        block.with(below(outputs, block.outputs())), List.of(), below(order, block.outputs()));
  }

  private static ViewLayout of(Block block, List<Measure> measures, List<Expression> order) {
    List<Expression> values =
        block.outputs().stream().filter(each -> !(each instanceof Literal)).distinct().toList();
    return new ViewLayout(
        block.with(values),
        measures,
        order.stream()
            .filter(each -> each.type().isComparable() && !each.type().isNested())
            .map(values::indexOf)
            .filter(at -> at >= 0)
            .distinct()
            .toList());
  }

  private static List<Expression> keysOf(Plan.Sort sort) {
    return Columns.at(Lists.transform(sort.keys(), SortKey::column), sort);
  }

  private static List<Expression> below(List<Expression> expressions, List<Expression> sources) {
    return expressions.stream().map(each -> Columns.inline(each, sources)).toList();
  }
}
