package dev.sheaf.server.advice;

import com.google.common.collect.Lists;
import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The query of a view that could answer an aggregation, whatever values its filters have.
///
/// @param keys those of the aggregation, and the columns of its filters, in order of their SQL
/// @param measures as SQL
record Grouping(List<Key> keys, List<String> measures) {
  private static final Set<String> ROLLING_UP = Set.of("count", "sum", "avg", "min", "max");
  private static final String TRUNCATE = "date_trunc";

  /// @param unit the one that its only column, a time, is truncated to, or empty
  record Key(String sql, List<Integer> columnIds, String unit) {}

  /// Empty unless the scan's rows go straight into an aggregation.
  static Optional<Grouping> of(QueryPlan plan, Plan.Scan scan) {
    for (Fragment fragment : plan.fragments()) {
      for (Plan node : Plans.operators(fragment.root())) {
        Optional<Grouping> found =
            switch (node) {
              case Plan.Aggregate whole -> of(whole.input(), whole.keys(), whole.calls(), scan);
              case Plan.PartialAggregate part -> of(part.input(), part.keys(), part.calls(), scan);
              default -> Optional.empty();
            };
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Grouping> of(
      Plan input, List<Integer> keys, List<AggregateCall> calls, Plan.Scan scan) {
    List<Expression> columns = columnsOf(input).orElse(null);
    if (columns == null
        || !scan.joinFilters().isEmpty()
        || !columns.stream().allMatch(Grouping::isPlain)
        || !calls.stream().allMatch(Grouping::rollsUp)) {
      return Optional.empty();
    }
    TableDefinition table = scan.table().definition();
    IntFunction<String> names =
        at -> Names.quote(table.column(scan.outputs().get(at).columnId()).name());
    Stream<Key> grouped =
        keys.stream()
            .map(columns::get)
            .map(
                key ->
                    new Key(
                        key.toSql(names),
                        key.columns().stream()
                            .mapToObj(at -> scan.outputs().get(at).columnId())
                            .toList(),
                        unitOf(key).orElse("")));
    return Optional.of(
        new Grouping(
            Stream.concat(grouped, scan.filters().stream().map(filter -> keyFor(filter, table)))
                .distinct()
                .sorted(Comparator.comparing(Key::sql))
                .toList(),
            calls.stream().map(call -> sqlOf(call, at -> columns.get(at).toSql(names))).toList()));
  }

  /// As expressions of the scan's, if only projections lie between.
  private static Optional<List<Expression>> columnsOf(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan when scan.outputs().stream().allMatch(Grouping::isWholeColumn) ->
          Optional.of(Columns.at(IntStream.range(0, scan.outputs().size()).boxed().toList(), scan));
      case Plan.Project(Plan input, List<Expression> expressions) ->
          columnsOf(input)
              .map(inner -> Lists.transform(expressions, each -> Columns.inline(each, inner)));
      default -> Optional.empty();
    };
  }

  private static boolean isWholeColumn(ScanOutput output) {
    return output.role() == ScanOutput.Role.VALUES && output.part().path().isEmpty();
  }

  /// Advice must not show one user the values that another looks for.
  private static boolean isPlain(Expression expression) {
    return switch (expression) {
      case Expression.Column _ -> true;
      case Expression.Literal literal -> literal.type().isNumeric();
      case Expression.Arithmetic _, Expression.Cast _ ->
          expression.isImmutable() && expression.children().stream().allMatch(Grouping::isPlain);
      default -> unitOf(expression).isPresent();
    };
  }

  private static Optional<String> unitOf(Expression expression) {
    return expression instanceof Expression.Call call
            && call.function().name().equals(TRUNCATE)
            && call.arguments().getFirst()
                instanceof Expression.Literal(Value.Bytes unit, DataType _)
            && call.arguments().getLast() instanceof Expression.Column
        ? Optional.of(Names.key(unit.text()))
        : Optional.empty();
  }

  private static boolean rollsUp(AggregateCall call) {
    return ROLLING_UP.contains(call.function().sqlName())
        && call.filter() == AggregateCall.NO_FILTER
        && (!call.distinct() || call.function().sqlName().equals("count"));
  }

  private static String sqlOf(AggregateCall call, IntFunction<String> columns) {
    return "%s(%s%s)"
        .formatted(
            call.function().sqlName(),
            call.distinct() ? "DISTINCT " : "",
            call.arguments().isEmpty()
                ? "*"
                : call.arguments().stream().map(columns::apply).collect(Collectors.joining(", ")));
  }

  /// A filter that takes whole days or hours needs no more than those.
  private static Key keyFor(ColumnFilter filter, TableDefinition table) {
    String column = Names.quote(table.column(filter.columnId()).name());
    String unit =
        filter.type().kind() != TypeKind.DATETIME
            ? ""
            : takesWhole(filter, Duration.ofDays(1))
                ? "day"
                : takesWhole(filter, Duration.ofHours(1)) ? "hour" : "";
    return new Key(
        unit.isEmpty() ? column : "%s('%s', %s)".formatted(TRUNCATE, unit, column),
        List.of(filter.columnId()),
        unit);
  }

  private static boolean takesWhole(ColumnFilter filter, Duration unit) {
    long micros = TimeUnit.MICROSECONDS.convert(unit);
    return filter.domain().ranges().stream()
        .allMatch(
            range ->
                (!(range.low() instanceof Value.Int(long low)) || low % micros == 0)
                    && (!(range.high() instanceof Value.Int(long high))
                        || (high + 1) % micros == 0));
  }
}
