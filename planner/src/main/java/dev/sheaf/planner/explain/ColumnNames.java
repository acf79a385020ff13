package dev.sheaf.planner.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.window.Frame;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Names each operator's columns after the stored columns and expressions that they come from.
final class ColumnNames {
  private static final int LONGEST_NAME = 120;

  private final QueryPlan plan;
  private final IdentityHashMap<Plan, List<String>> known = new IdentityHashMap<>();
  private final Map<Integer, Plan> sharedTables;

  ColumnNames(QueryPlan plan) {
    this.plan = plan;
    this.sharedTables = Plans.sharedTables(Lists.transform(plan.fragments(), Fragment::root));
  }

  List<String> of(Plan node) {
    List<String> names = known.get(node);
    if (names == null) {
      names = name(node).stream().map(name -> Ascii.truncate(name, LONGEST_NAME, "...")).toList();
      known.put(node, names);
    }
    return names;
  }

  /// The names of a pair of rows, which is what a join's condition reads.
  List<String> ofPair(Plan.Binary join) {
    return concat(of(join.left()), of(join.right()));
  }

  static String list(List<String> items) {
    return items.isEmpty() ? "no columns" : String.join(", ", items);
  }

  static String order(List<SortKey> keys, List<String> names) {
    List<String> terms = new ArrayList<>();
    for (SortKey key : keys) {
      String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
      terms.add(
          names.get(key.column())
              + (key.descending() ? " DESC" : "")
              + (key.nullsFirst() == key.descending() ? nulls : ""));
    }
    return list(terms);
  }

  private List<String> name(Plan node) {
    return switch (node) {
      case Plan.Scan scan ->
          Lists.transform(scan.outputs(), output -> name(output, scan.table().definition()));
      case Plan.ExternalScan scan ->
          Lists.transform(scan.columns(), column -> scan.table().fields().get(column).name());
      case Plan.Series _ -> List.of("generate_series");
      case Plan.Values _, Plan.Upload _ ->
          IntStream.range(0, node.types().size()).mapToObj(index -> "column_" + index).toList();
      case Plan.Exchange exchange -> of(plan.fragments().get(exchange.fragmentId()).root());
      case Plan.SharedScan scan -> of(requireNonNull(sharedTables.get(scan.id())));
      case Plan.Project(Plan input, List<Expression> expressions) ->
          Lists.transform(expressions, expression -> asOperand(expression, of(input)));
      case Plan.Aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls) ->
          concat(
              Lists.transform(keys, of(input)::get),
              Lists.transform(calls, call -> name(call, of(input))));
      case Plan.PartialAggregate partial ->
          concat(
              Lists.transform(partial.keys(), of(partial.input())::get),
              Collections.nCopies(partial.stateTypes().size(), "state"));
      case Plan.FinalAggregate last -> name(last);
      case Plan.Expand expand ->
          IntStream.range(0, node.types().size()).mapToObj(at -> name(expand, at)).toList();
      case Plan.Window window ->
          concat(
              of(window.input()),
              Lists.transform(window.calls(), call -> name(call, of(window.input()))));
      case Plan.Unnest(Plan input, List<Integer> arrays, boolean _) ->
          concat(
              concat(of(input), Lists.transform(arrays, at -> "unnest(" + of(input).get(at) + ")")),
              List.of("position"));
      case Plan.Join join -> name(join.kind(), join);
      case Plan.AsOfJoin join -> name(join.kind(), join);
      case Plan.Apply apply -> name(apply.kind(), apply);
      case Plan.With with -> of(with.right());
      case Plan.Filter _, Plan.Sort _, Plan.TopN _, Plan.Limit _, Plan.Union _, Plan.Recursion _ ->
          of(node.inputs().getFirst());
    };
  }

  /// Those of its calls.
  List<String> ofCalls(Plan.PartialAggregate partial) {
    return Lists.transform(partial.calls(), call -> name(call, of(partial.input())));
  }

  private List<String> name(Plan.FinalAggregate last) {
    Plan sent = plan.fragments().get(((Plan.Exchange) last.input()).fragmentId()).root();
    Iterator<String> merged = ofCalls((Plan.PartialAggregate) sent).iterator();
    List<String> names = new ArrayList<>(Lists.transform(last.keys(), of(sent)::get));
    for (int index = 0; index < last.calls().size(); index++) {
      names.add(
          last.states().calls().contains(index)
              ? merged.next()
              : name(last.calls().get(index), of(sent)));
    }
    return names;
  }

  private List<String> name(JoinKind kind, Plan.Binary join) {
    List<String> names = new ArrayList<>();
    for (Side side : Side.values()) {
      names.addAll(side.isOutput(kind) ? of(side.of(join)) : List.of());
    }
    return kind.marks() ? concat(names, List.of("mark")) : names;
  }

  private String name(Plan.Expand expand, int position) {
    for (List<Expression> projection : expand.projections()) {
      if (projection.get(position) instanceof Expression.Column column) {
        return of(expand.input()).get(column.index());
      }
    }
    return "grouping_set";
  }

  private static String asOperand(Expression expression, List<String> names) {
    String sql = expression.toSql(names::get);
    boolean isInfix =
        expression instanceof Expression.Arithmetic || expression instanceof Expression.Condition;
    return isInfix ? "(" + sql + ")" : sql;
  }

  private static String name(ScanOutput output, TableDefinition table) {
    return switch (output.role()) {
      case VALUES -> name(output.part(), table);
      case MINIMUM -> "min(" + table.column(output.columnId()).name() + ")";
      case MAXIMUM -> "max(" + table.column(output.columnId()).name() + ")";
      case VALUE_COUNT -> "count(" + table.column(output.columnId()).name() + ")";
      case ROW_COUNT -> "count(*)";
    };
  }

  private static String name(ColumnPart part, TableDefinition table) {
    String name = table.column(part.columnId()).name();
    DataType type = part.type();
    for (int step : part.path()) {
      if (step == ColumnPart.LENGTH) {
        return "cardinality(" + name + ")";
      }
      name += "." + type.fields().get(step).name();
      type = type.part(step);
    }
    return name;
  }

  private static String name(AggregateCall call, List<String> input) {
    return "%s(%s%s%s)%s"
        .formatted(
            call.function().sqlName(),
            call.distinct() ? "DISTINCT " : "",
            call.arguments().isEmpty() ? "*" : list(Lists.transform(call.arguments(), input::get)),
            call.order().isEmpty() ? "" : " ORDER BY " + order(call.order(), input),
            call.filter() == AggregateCall.NO_FILTER
                ? ""
                : " FILTER (WHERE " + input.get(call.filter()) + ")");
  }

  private static String name(WindowCall call, List<String> input) {
    return switch (call) {
      case WindowCall.Aggregate aggregate ->
          name(aggregate.call(), input) + over(aggregate.frame());
      case WindowCall.Positional positional ->
          "%s(%s)%s"
              .formatted(
                  positional.function().sqlName(),
                  String.join(", ", Lists.transform(positional.arguments(), input::get)),
                  positional.function().usesFrame() ? over(positional.frame()) : "");
    };
  }

  private static String over(Frame frame) {
    return frame.equals(Frame.DEFAULT) ? "" : " OVER (" + frame + ")";
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
