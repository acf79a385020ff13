package dev.sheaf.planner.estimate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.planner.estimate.ColumnEstimate.Origin;
import dev.sheaf.planner.logic.EqualColumns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/// Estimates each operator from its inputs, once.
public final class Estimator {
  private static final double UNKNOWN_ROWS = 100_000;
  private static final double ELEMENTS_OF_AN_ARRAY = 5;
  private static final double ROUNDS_OF_A_RECURSION = 10;

  private final Statistics statistics;
  private final List<Plan> roots;
  private final Supplier<Map<Integer, Plan>> sharedTables;
  private final IdentityHashMap<Plan, Estimate> known = new IdentityHashMap<>();

  /// @param roots the query's whole plan, or the roots of its fragments in order
  public Estimator(Statistics statistics, List<Plan> roots) {
    this.statistics = statistics;
    this.roots = roots;
    this.sharedTables = Suppliers.memoize(() -> Plans.sharedTables(roots));
  }

  public double rows(Plan plan) {
    return of(plan).rows();
  }

  public Estimate of(Plan plan) {
    Estimate estimate = known.get(plan);
    if (estimate == null) {
      estimate = estimate(plan);
      known.put(plan, estimate);
    }
    return estimate;
  }

  public Overlap overlap(Plan.Join join) {
    List<ColumnEstimate> pair = new ArrayList<>(of(join.left()).columns());
    int leftWidth = pair.size();
    pair.addAll(of(join.right()).columns());
    return Overlap.of(new JoinLayout(join).conjuncts(), pair, position -> position < leftWidth);
  }

  private Estimate estimate(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan(scan);
      case Plan.ExternalScan scan when scan.table() instanceof SourceTable table ->
          scan(scan, table);
      case Plan.ExternalScan scan -> widened(plan, (double) scan.table().rows(), List.of());
      case Plan.Values values -> widened(plan, values.rows().size(), List.of());
      case Plan.Series(long start, long step, long count) -> {
        double end = start + (double) step * (count - 1);
        Origin origin = new Origin((double) count, /* hasStatistics= */ true);
        yield new Estimate(
            origin.rows(),
            List.of(
                new ColumnEstimate(
                    origin.rows(),
                    0,
                    Math.min((double) start, end),
                    Math.max((double) start, end),
                    origin)));
      }
      case Plan.Upload _, Plan.Apply _ -> widened(plan, UNKNOWN_ROWS, List.of());
      case Plan.Exchange exchange -> of(roots.get(exchange.fragmentId()));
      case Plan.SharedScan scan -> of(requireNonNull(sharedTables.get().get(scan.id())));
      case Plan.Filter(Plan input, Expression condition) -> {
        List<ColumnEstimate> columns = new ArrayList<>(of(input).columns());
        yield new Estimate(rows(input) * Selectivity.narrow(condition, columns), columns);
      }
      case Plan.Project(Plan input, List<Expression> expressions) ->
          new Estimate(rows(input), valuesOf(expressions, input));
      case Plan.Aggregate aggregate -> aggregate(aggregate);
      case Plan.Phase phase -> {
        Estimate groups = aggregate(new Plan.Aggregate(phase.input(), phase.keys(), List.of()));
        yield widened(plan, groups.rows(), groups.columns());
      }
      case Plan.Sort sort -> of(sort.input());
      case Plan.TopN top -> of(top.input()).withRows(Math.min(top.count(), rows(top.input())));
      case Plan.Limit(Plan input, long offset, long count) ->
          of(input).withRows(Math.min((double) count, rows(input) - offset));
      case Plan.Join join -> join(join);
      case Plan.AsOfJoin join -> widened(plan, rows(join.left()), of(join.left()).columns());
      case Plan.Union union -> stacked(union.inputs().stream().map(this::of).toList());
      case Plan.Expand(Plan input, List<List<Expression>> projections) ->
          stacked(
              projections.stream()
                  .map(each -> new Estimate(rows(input), valuesOf(each, input)))
                  .toList());
      case Plan.Window window -> widened(plan, rows(window.input()), of(window.input()).columns());
      case Plan.Unnest unnest ->
          widened(plan, rows(unnest.input()) * ELEMENTS_OF_AN_ARRAY, of(unnest.input()).columns());
      case Plan.With with -> of(with.right());
      case Plan.Recursion recursion ->
          widened(plan, rows(recursion.left()) * ROUNDS_OF_A_RECURSION, List.of());
    };
  }

  private Estimate scan(Plan.Scan scan) {
    TableStatistics table = statistics.of(scan.table()).orElse(null);
    Origin origin = new Origin(table == null ? UNKNOWN_ROWS : (double) table.rows(), table != null);
    Function<Integer, ColumnEstimate> stored =
        id ->
            table == null
                ? ColumnEstimate.unknown(origin)
                : ColumnEstimate.of(table.column(id), origin);
    Map<Integer, ColumnEstimate> byId = new HashMap<>();
    double rows = origin.rows();
    for (ColumnFilter filter : scan.filters()) {
      ColumnEstimate column = byId.computeIfAbsent(filter.columnId(), stored);
      rows *= column.fractionIn(filter.domain());
      byId.put(filter.columnId(), column.within(filter.domain()));
    }
    List<Partition> partitions = scan.tablets().partitions();
    if (table != null && partitions.size() < scan.table().partitions().list().size()) {
      rows = Math.min(rows, (double) partitions.stream().mapToLong(table::rows).sum());
    }
    List<ColumnEstimate> columns = new ArrayList<>();
    for (ScanOutput output : scan.outputs()) {
      columns.add(
          output.role() == ScanOutput.Role.VALUES && output.part().path().isEmpty()
              ? byId.computeIfAbsent(output.columnId(), stored)
              : ColumnEstimate.unknown(rows));
    }
    return new Estimate(rows, columns);
  }

  /// The filters that it does not enforce are counted where they stand, above it.
  private static Estimate scan(Plan.ExternalScan scan, SourceTable table) {
    Origin origin = new Origin((double) table.rows(), /* hasStatistics= */ true);
    IntFunction<ColumnEstimate> stored =
        column ->
            table
                .statistics(column)
                .map(known -> ColumnEstimate.of(known, origin))
                .orElseGet(() -> ColumnEstimate.unknown(origin.rows()));
    double rows = origin.rows();
    for (ColumnFilter filter : scan.filters()) {
      rows *=
          table.enforces(filter) ? stored.apply(filter.columnId()).fractionIn(filter.domain()) : 1;
    }
    return new Estimate(
        Math.min(rows, (double) scan.limit()), scan.columns().stream().map(stored::apply).toList());
  }

  private Estimate aggregate(Plan.Aggregate aggregate) {
    Estimate input = of(aggregate.input());
    double groups = input.groups(aggregate.keys());
    double size = input.rows() / groups;
    List<ColumnEstimate> columns = new ArrayList<>();
    aggregate.keys().forEach(key -> columns.add(input.columns().get(key)));
    for (AggregateCall call : aggregate.calls()) {
      Supplier<ColumnEstimate> argument = () -> input.columns().get(call.arguments().getFirst());
      columns.add(
          switch (call.function()) {
            case MIN, MAX, ANY_VALUE -> argument.get();
            case COUNT -> ColumnEstimate.ofTotals(groups, size);
            case SUM ->
                ColumnEstimate.ofTotals(
                    groups, size * (argument.get().min() + argument.get().max()) / 2);
            default -> ColumnEstimate.unknown(groups);
          });
    }
    return new Estimate(groups, columns);
  }

  private Estimate join(Plan.Join join) {
    JoinKind kind = join.kind();
    Overlap overlap = overlap(join);
    double rows = overlap.rows(kind, rows(join.left()), rows(join.right()));
    List<ColumnEstimate> columns = new ArrayList<>();
    for (Side side : Side.values()) {
      if (side.isPadded(kind)) {
        Overlap toSide = side == Side.RIGHT ? overlap : overlap.mirrored();
        double real = toSide.matched(rows(side.of(join)));
        for (ColumnEstimate column : of(side.of(join)).columns()) {
          columns.add(column.withNullFraction(1 - real * (1 - column.nullFraction())));
        }
      } else if (side.isOutput(kind)) {
        columns.addAll(of(side.of(join)).columns());
      }
    }
    if (kind.marks()) {
      columns.add(ColumnEstimate.ofFew(2));
    }
    if (kind == JoinKind.INNER) {
      keepCommonValues(new JoinLayout(join).conjuncts(), columns);
    }
    return new Estimate(rows, columns);
  }

  private static void keepCommonValues(List<Expression> conjuncts, List<ColumnEstimate> columns) {
    for (List<Column> equal : new EqualColumns(conjuncts).classes()) {
      double fewest =
          equal.stream().mapToDouble(it -> columns.get(it.index()).distinct()).min().orElseThrow();
      equal.forEach(it -> columns.set(it.index(), columns.get(it.index()).withDistinct(fewest)));
    }
  }

  /// The rows of all the parts, which are taken to share the values of all but constant columns.
  private static Estimate stacked(List<Estimate> parts) {
    double rows = parts.stream().mapToDouble(Estimate::rows).sum();
    Origin measured = new Origin(rows, /* hasStatistics= */ true);
    List<ColumnEstimate> columns = new ArrayList<>();
    for (int position = 0; position < parts.getFirst().columns().size(); position++) {
      double distinct = parts.size();
      double nulls = 0;
      double min = Double.POSITIVE_INFINITY;
      double max = Double.NEGATIVE_INFINITY;
      boolean isGuess = false;
      for (Estimate part : parts) {
        ColumnEstimate column = part.columns().get(position);
        distinct = Math.max(distinct, column.distinct());
        nulls += column.nullFraction() * part.rows() / rows;
        min = Math.min(min, column.min());
        max = Math.max(max, column.max());
        isGuess |= column.isGuess();
      }
      columns.add(
          isGuess
              ? ColumnEstimate.unknown(distinct)
              : new ColumnEstimate(distinct, Math.min(1, nulls), min, max, measured));
    }
    return new Estimate(rows, columns);
  }

  private List<ColumnEstimate> valuesOf(List<Expression> expressions, Plan input) {
    List<ColumnEstimate> columns = of(input).columns();
    return expressions.stream().map(each -> Selectivity.valuesOf(each, columns)).toList();
  }

  /// An operator of whose columns nothing is known, apart from the `first`.
  private static Estimate widened(Plan plan, double rows, List<ColumnEstimate> first) {
    List<ColumnEstimate> columns = new ArrayList<>(first);
    columns.addAll(
        Collections.nCopies(plan.types().size() - first.size(), ColumnEstimate.unknown(rows)));
    return new Estimate(rows, columns);
  }
}
