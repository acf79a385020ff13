package dev.sheaf.planner.explain;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The text of EXPLAIN. Rows flow upwards, from a fragment's last line to its first.
public final class Explain {
  private static final int LONGEST_NAME = 120;
  private static final int LONGEST_LINE = 2000;

  private final QueryPlan plan;
  private final Function<Plan, List<String>> notes;
  private final IdentityHashMap<Plan, List<String>> columnNames = new IdentityHashMap<>();
  private final List<String> lines = new ArrayList<>();

  private Explain(QueryPlan plan, Function<Plan, List<String>> notes) {
    this.plan = plan;
    this.notes = notes;
  }

  /// The lines of a plan, with `notes` under each operator. Two operators may be equal, so a caller
  /// tells them apart by identity.
  public static List<String> lines(QueryPlan plan, Function<Plan, List<String>> notes) {
    Explain explain = new Explain(plan, notes);
    for (Fragment fragment : plan.fragments().reversed()) {
      explain.lines.add("FRAGMENT " + fragment.id() + (fragment.parallel() ? " (parallel)" : ""));
      explain.print(fragment.root(), "  ");
    }
    return explain.lines;
  }

  private void print(Plan node, String indent) {
    List<String> text = describe(node);
    add(indent + text.getFirst());
    text.stream().skip(1).forEach(detail -> add(indent + "    " + detail));
    notes.apply(node).forEach(note -> add(indent + "    " + note));
    for (Plan input : node.inputs()) {
      print(input, node.inputs().size() > 1 ? indent + "  " : indent);
    }
  }

  private void add(String line) {
    lines.add(Ascii.truncate(line, LONGEST_LINE, "..."));
  }

  /// A title, then any details.
  private List<String> describe(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> scan(scan);
      case Plan.ExternalScan scan ->
          List.of("SCAN " + scan.table().description(), "COLUMNS: " + list(names(scan)));
      case Plan.Values values -> List.of("VALUES rows=" + values.rows().size());
      case Plan.Series(long start, long step, long count) ->
          List.of("SERIES start=%d, step=%d, rows=%d".formatted(start, step, count));
      case Plan.Upload _ -> List.of("UPLOAD");
      case Plan.Exchange exchange -> List.of("GATHER from fragment " + exchange.fragmentId());
      case Plan.Filter(Plan input, Expression condition) ->
          List.of("FILTER", "PREDICATES: " + condition.toSql(names(input)::get));
      case Plan.Project(Plan input, List<Expression> expressions) ->
          List.of(
              "PROJECT "
                  + list(Lists.transform(expressions, each -> each.toSql(names(input)::get))));
      case Plan.Aggregate aggregate -> {
        List<String> names = names(aggregate);
        int keys = aggregate.keys().size();
        String title = "AGGREGATE " + String.join(", ", names.subList(keys, names.size()));
        yield keys == 0
            ? List.of(title)
            : List.of(title.strip(), "GROUP BY: " + list(names.subList(0, keys)));
      }
      case Plan.Sort sort -> List.of("SORT BY " + order(sort.keys(), sort));
      case Plan.TopN top -> List.of("TOP " + top.count() + " BY " + order(top.keys(), top));
      case Plan.Limit(Plan _, long offset, long count) ->
          List.of(
              "LIMIT "
                  + (count == Plan.Limit.ALL ? "ALL" : count)
                  + (offset == 0 ? "" : " OFFSET " + offset));
      default -> throw new UnsupportedOperationException("TODO");
    };
  }

  private List<String> scan(Plan.Scan scan) {
    TableDefinition table = scan.table().definition();
    List<Partition> partitions = scan.tablets().partitions();
    List<String> text = new ArrayList<>();
    text.add("SCAN " + scan.table().qualifiedName());
    text.add("COLUMNS: " + list(names(scan)));
    if (!scan.filters().isEmpty()) {
      text.add(
          scan.filters().stream()
              .map(filter -> DomainText.sql(table.column(filter.columnId()), filter.domain()))
              .collect(Collectors.joining(" AND ", "PREDICATES: ", "")));
    }
    for (Plan.ThresholdFilter threshold : scan.thresholds()) {
      text.add("RUNTIME FILTER: top N of " + table.column(threshold.columnId()).name());
    }
    text.add(
        "partitions=%d/%d, tablets=%d/%d"
            .formatted(
                partitions.size(),
                scan.table().partitions().list().size(),
                partitions.stream()
                    .mapToInt(each -> scan.tablets().buckets(each).cardinality())
                    .sum(),
                partitions.stream().mapToInt(Partition::buckets).sum()));
    return text;
  }

  private String order(List<SortKey> keys, Plan node) {
    List<String> terms = new ArrayList<>();
    for (SortKey key : keys) {
      String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
      terms.add(
          names(node).get(key.column())
              + (key.descending() ? " DESC" : "")
              + (key.nullsFirst() == key.descending() ? nulls : ""));
    }
    return list(terms);
  }

  private List<String> names(Plan node) {
    List<String> names = columnNames.get(node);
    if (names == null) {
      names = name(node).stream().map(name -> Ascii.truncate(name, LONGEST_NAME, "...")).toList();
      columnNames.put(node, names);
    }
    return names;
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
      case Plan.Exchange exchange -> names(plan.fragments().get(exchange.fragmentId()).root());
      case Plan.Project(Plan input, List<Expression> expressions) ->
          Lists.transform(expressions, expression -> asOperand(expression, names(input)));
      case Plan.Aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls) ->
          Stream.concat(
                  keys.stream().map(names(input)::get),
                  calls.stream().map(call -> name(call, names(input))))
              .toList();
      case Plan.Filter _, Plan.Sort _, Plan.TopN _, Plan.Limit _ -> names(node.inputs().getFirst());
      default -> throw new UnsupportedOperationException("TODO");
    };
  }

  private static String asOperand(Expression expression, List<String> names) {
    String sql = expression.toSql(names::get);
    boolean isInfix =
        expression instanceof Expression.Arithmetic || expression instanceof Expression.Condition;
    return isInfix ? "(" + sql + ")" : sql;
  }

  private static String name(ScanOutput output, TableDefinition table) {
    return switch (output.role()) {
      case VALUES -> table.column(output.columnId()).name();
      case MINIMUM -> "min(" + table.column(output.columnId()).name() + ")";
      case MAXIMUM -> "max(" + table.column(output.columnId()).name() + ")";
      case VALUE_COUNT -> "count(" + table.column(output.columnId()).name() + ")";
      case ROW_COUNT -> "count(*)";
    };
  }

  private static String name(AggregateCall call, List<String> input) {
    return "%s(%s%s)"
        .formatted(
            call.function().sqlName(),
            call.distinct() ? "DISTINCT " : "",
            call.arguments().isEmpty() ? "*" : list(Lists.transform(call.arguments(), input::get)));
  }

  private static String list(List<String> items) {
    return items.isEmpty() ? "no columns" : String.join(", ", items);
  }
}
