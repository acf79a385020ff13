package dev.sheaf.planner.explain;

import static dev.sheaf.planner.explain.ColumnNames.list;
import static dev.sheaf.planner.explain.ColumnNames.order;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.join.Nearest;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.window.PartitionLimit;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Dispersal;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.plan.Route;
import dev.sheaf.planner.plan.Whereabouts;
import dev.sheaf.planner.session.JoinDistribution;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The text of EXPLAIN. Rows flow upwards, from a fragment's last line to its first.
public final class Explain {
  private static final int LONGEST_LINE = 2000;

  private final QueryPlan plan;
  private final ColumnNames columnNames;
  private final Whereabouts whereabouts;
  private final ToDoubleFunction<Plan> estimates;
  private final IdentityHashMap<Plan, List<String>> descriptions = new IdentityHashMap<>();

  public Explain(QueryPlan plan) {
    this.plan = plan;
    this.columnNames = new ColumnNames(plan);
    this.whereabouts = new Whereabouts(plan.fragments());
    this.estimates = plan.estimates().get();
  }

  /// The lines of the plan, with `notes` under each operator. Two operators may be equal, so a
  /// caller tells them apart by identity.
  public List<String> lines(Function<Plan, List<String>> notes) {
    List<String> lines = new ArrayList<>();
    for (Fragment fragment : plan.fragments().reversed()) {
      Dispersal dispersal = plan.dispersal();
      String place =
          dispersal == null
              ? ""
              : isSpread(fragment.root())
                  ? " on " + dispersal.nodes().size() + " nodes"
                  : " on the coordinator";
      lines.add("FRAGMENT " + fragment.id() + (fragment.parallel() ? " (parallel)" : "") + place);
      print(fragment.root(), "  ", "  ", notes, lines);
    }
    plan.notes().forEach(note -> lines.add(shortened(note)));
    return lines;
  }

  /// An operator's title, and then any details.
  public List<String> textOf(Plan node) {
    return descriptions.computeIfAbsent(
        node, _ -> List.copyOf(Lists.transform(describe(node), Explain::shortened)));
  }

  /// The rows that it is thought to give, or null where that is plain from its inputs'.
  public @Nullable Long estimateOf(Plan node) {
    return isEstimated(node) ? Long.valueOf(Math.round(estimates.applyAsDouble(node))) : null;
  }

  public boolean isSpread(Plan node) {
    return whereabouts.isSpread(node);
  }

  private void print(
      Plan node,
      String firstIndent,
      String indent,
      Function<Plan, List<String>> notes,
      List<String> lines) {
    List<String> text = textOf(node);
    lines.add(firstIndent + text.getFirst());
    text.stream().skip(1).forEach(detail -> lines.add(indent + "    " + detail));
    Long estimate = estimateOf(node);
    if (estimate != null) {
      lines.add(indent + "    estimated rows: " + estimate);
    }
    notes.apply(node).forEach(note -> lines.add(indent + "    " + note));
    List<Plan> inputs = node.inputs();
    if (inputs.size() == 1) {
      print(inputs.getFirst(), indent, indent, notes, lines);
      return;
    }
    for (int index = 0; index < inputs.size(); index++) {
      print(
          inputs.get(index),
          indent + "+ ",
          indent + (index + 1 < inputs.size() ? "| " : "  "),
          notes,
          lines);
    }
  }

  private static boolean isEstimated(Plan node) {
    return switch (node) {
      case Plan.Scan _, Plan.ExternalScan _, Plan.Filter _, Plan.Join _ -> true;
      case Plan.Aggregate aggregate -> !aggregate.keys().isEmpty();
      default -> false;
    };
  }

  private static String shortened(String line) {
    return Ascii.truncate(line, LONGEST_LINE, "...");
  }

  /// A title, then any details.
  private List<String> describe(Plan node) {
    return switch (node) {
      case Plan.Scan scan -> scan(scan);
      case Plan.ExternalScan scan -> scan(scan);
      case Plan.Values values -> List.of("VALUES rows=" + values.rows().size());
      case Plan.Series(long start, long step, long count) ->
          List.of("SERIES start=%d, step=%d, rows=%d".formatted(start, step, count));
      case Plan.Upload _ -> List.of("UPLOAD");
      case Plan.Exchange exchange ->
          List.of(route(exchange) + " from fragment " + exchange.fragmentId());
      case Plan.Filter(Plan input, Expression condition) ->
          List.of("FILTER", "PREDICATES: " + condition.toSql(names(input)::get));
      case Plan.Project(Plan input, List<Expression> expressions) ->
          List.of(
              "PROJECT "
                  + list(Lists.transform(expressions, each -> each.toSql(names(input)::get))));
      case Plan.Aggregate aggregate -> aggregate("AGGREGATE", aggregate.keys().size(), names(node));
      case Plan.FinalAggregate last ->
          aggregate("FINAL AGGREGATE", last.keys().size(), names(node));
      case Plan.PartialAggregate partial -> {
        List<String> keys = names(node).subList(0, partial.keys().size());
        yield aggregate(
            "PARTIAL AGGREGATE",
            keys.size(),
            Stream.concat(keys.stream(), columnNames.ofCalls(partial).stream()).toList());
      }
      case Plan.Sort sort -> List.of("SORT BY " + order(sort.keys(), names(sort)));
      case Plan.TopN top -> List.of("TOP " + top.count() + " BY " + order(top.keys(), names(top)));
      case Plan.Limit(Plan _, long offset, long count) ->
          List.of(
              "LIMIT "
                  + (count == Plan.Limit.ALL ? "ALL" : count)
                  + (offset == 0 ? "" : " OFFSET " + offset));
      case Plan.Join join -> join(join);
      case Plan.AsOfJoin join -> asOfJoin(join);
      case Plan.Apply _ -> throw new IllegalArgumentException("The plan is still correlated");
      case Plan.Union _ -> List.of("UNION ALL");
      case Plan.Expand expand ->
          List.of("EXPAND %d times: %s".formatted(expand.projections().size(), list(names(node))));
      case Plan.Window window -> window(window);
      case Plan.Unnest(Plan input, List<Integer> arrays, boolean outer) ->
          List.of(
              (outer ? "OUTER " : "")
                  + "UNNEST "
                  + list(Lists.transform(arrays, names(input)::get)));
      case Plan.With with -> List.of("WITH shared table " + with.id());
      case Plan.Recursion recursion ->
          List.of(
              "WITH RECURSIVE shared table "
                  + recursion.id()
                  + (recursion.distinct() ? " DISTINCT" : ""));
      case Plan.SharedScan scan -> List.of("SCAN shared table " + scan.id());
    };
  }

  private String route(Plan.Exchange exchange) {
    return switch (exchange.route()) {
      case Route.Local _ -> "GATHER";
      case Route.Gather _ -> "GATHER ALL NODES";
      case Route.Merge(List<SortKey> keys) -> "MERGE ALL NODES BY " + order(keys, names(exchange));
      case Route.Broadcast _ -> "BROADCAST";
      case Route.Shuffle shuffle ->
          "SHUFFLE BY " + list(Lists.transform(shuffle.columns(), names(exchange)::get));
    };
  }

  /// @param names those of the keys, and then of the calls
  private static List<String> aggregate(String kind, int keys, List<String> names) {
    String title = (kind + " " + String.join(", ", names.subList(keys, names.size()))).strip();
    return keys == 0 ? List.of(title) : List.of(title, "GROUP BY: " + list(names.subList(0, keys)));
  }

  private List<String> scan(Plan.ExternalScan scan) {
    List<String> text =
        new ArrayList<>(
            List.of("SCAN " + scan.table().description(), "COLUMNS: " + list(names(scan))));
    if (scan.table() instanceof SourceTable table) {
      for (Plan.JoinFilter filter : scan.joinFilters()) {
        text.add(runtimeFilter(filter, table.fields().get(filter.columnId()).name()));
      }
      text.addAll(table.explain(scan.columns(), scan.filters(), scan.limit()));
    }
    return text;
  }

  private static String runtimeFilter(Plan.JoinFilter filter, String column) {
    return "RUNTIME FILTER: #%d on %s".formatted(filter.id(), column);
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
    for (Plan.JoinFilter filter : scan.joinFilters()) {
      text.add(runtimeFilter(filter, table.column(filter.columnId()).name()));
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

  private List<String> join(Plan.Join join) {
    boolean hasCondition = !join.condition().equals(Expression.Literal.TRUE);
    boolean isCross = join.kind() == JoinKind.INNER && join.keys().isEmpty() && !hasCondition;
    List<String> text = new ArrayList<>();
    text.add((isCross ? "CROSS" : join.kind().name().replace('_', ' ')) + " JOIN");
    addKeys(text, join.keys(), join);
    if (hasCondition) {
      text.add("CONDITION: " + join.condition().toSql(columnNames.ofPair(join)::get));
    }
    for (Plan.JoinFilter filter : join.filters()) {
      String key = names(join.right()).get(join.keys().get(filter.key()).right());
      text.add("RUNTIME FILTER: #%d from %s".formatted(filter.id(), key));
    }
    return text;
  }

  private List<String> asOfJoin(Plan.AsOfJoin join) {
    Nearest nearest = join.nearest();
    List<String> text = new ArrayList<>(List.of("ASOF " + join.kind() + " JOIN"));
    addKeys(text, join.keys(), join);
    text.add(
        "NEAREST: " + compare(join, nearest.left(), nearest.operator().symbol(), nearest.right()));
    return text;
  }

  private static JoinDistribution distribution(Plan.Binary join) {
    List<Route> routes =
        join.inputs().stream()
            .map(input -> input instanceof Plan.Exchange exchange ? exchange.route() : Route.LOCAL)
            .toList();
    return routes.contains(Route.BROADCAST)
        ? JoinDistribution.BROADCAST
        : switch (Iterables.size(Iterables.filter(routes, Route.Shuffle.class))) {
          case 0 -> JoinDistribution.COLOCATED;
          case 1 -> JoinDistribution.BUCKET_SHUFFLE;
          default -> JoinDistribution.SHUFFLE;
        };
  }

  private void addKeys(List<String> text, List<JoinKey> keys, Plan.Binary join) {
    if (whereabouts.isSpread(join)) {
      text.add("DISTRIBUTION: " + Names.key(distribution(join).name()));
    }
    if (!keys.isEmpty()) {
      text.add(
          keys.stream()
              .map(key -> compare(join, key.left(), key.nullSafe() ? "<=>" : "=", key.right()))
              .collect(Collectors.joining(", ", "KEYS: ", "")));
    }
  }

  private String compare(Plan.Binary join, int left, String operator, int right) {
    return String.join(" ", names(join.left()).get(left), operator, names(join.right()).get(right));
  }

  private List<String> window(Plan.Window window) {
    List<String> names = names(window);
    List<String> text = new ArrayList<>();
    text.add("WINDOW " + list(names.subList(names.size() - window.calls().size(), names.size())));
    if (!window.partition().isEmpty()) {
      text.add("PARTITION BY: " + list(Lists.transform(window.partition(), names::get)));
    }
    if (!window.order().isEmpty()) {
      text.add("ORDER BY: " + order(window.order(), names));
    }
    PartitionLimit limit = window.limit();
    if (limit != null) {
      text.add("LIMIT: %s() <= %d".formatted(limit.ranking().sqlName(), limit.count()));
    }
    return text;
  }

  private List<String> names(Plan node) {
    return columnNames.of(node);
  }
}
