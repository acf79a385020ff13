package dev.sheaf.planner.optimize;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.Prefix;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.TabletPruning;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/// Turns the conjuncts that test one column against constants into a scan's domains, and prunes its
/// partitions and buckets by them. The other conjuncts stay in a filter.
final class FilterInScan implements UnaryOperator<Plan> {
  private final Settings settings;

  FilterInScan(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Filter(Plan.Scan scan, Expression condition))) {
      return plan;
    }
    // By position among the outputs, what each conjunct rules out. One union of them all is a
    // single sort, where intersecting one by one would take quadratic time.
    Map<Integer, List<Domain>> excluded = new TreeMap<>();
    BiConsumer<Integer, Domain> restrict =
        (column, domain) ->
            excluded.computeIfAbsent(column, _ -> new ArrayList<>()).add(domain.complement());
    List<Expression> residual = new ArrayList<>();
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      ValueTest test = ValueTest.of(conjunct);
      if (!restrict(test.subject(), test.whenTrue(), restrict)) {
        residual.add(conjunct);
        if (conjunct instanceof Expression.Call call) {
          Prefix.of(call)
              .ifPresent(prefix -> restrict(prefix.subject(), prefix.domain(), restrict));
        }
      }
    }
    Map<Integer, Domain> domains = new HashMap<>();
    List<ColumnFilter> filters = new ArrayList<>(scan.filters());
    excluded.forEach(
        (position, parts) -> {
          ScanOutput output = scan.outputs().get(position);
          Domain domain = withinType(union(parts).complement(), output.type());
          if (!domain.isAll()) {
            domains.put(output.columnId(), domain);
            filters.add(new ColumnFilter(output.columnId(), output.type(), domain));
          }
        });
    TabletSelection tablets = prune(scan.table(), domains);
    return PushDownPredicates.filter(
        new Plan.Scan(scan.table(), tablets, scan.outputs(), filters, scan.thresholds()), residual);
  }

  /// Whether "`subject` lies in `domain`" could be said of a column instead.
  private boolean restrict(Expression subject, Domain domain, BiConsumer<Integer, Domain> columns) {
    if (subject instanceof Column column) {
      columns.accept(column.index(), domain);
      return true;
    }
    return settings.isOn(Rewrite.COMPARISON_UNWRAPPING)
        && Monotonic.of(subject, settings.timeZone())
            .filter(function -> restrict(function.input(), function.preimage(domain), columns))
            .isPresent();
  }

  private TabletSelection prune(Table table, Map<Integer, Domain> domains) {
    IntFunction<Domain> byId = columnId -> domains.getOrDefault(columnId, Domain.ALL);
    List<Partition> partitions = table.partitions().list();
    if (settings.isOn(PruningStep.PARTITIONS)) {
      boolean isImpossible = domains.values().stream().anyMatch(Domain::isNone);
      partitions = isImpossible ? List.of() : TabletPruning.partitions(table, byId);
    }
    return new TabletSelection(
        partitions,
        settings.isOn(PruningStep.BUCKETS) ? TabletPruning.bucketHashes(table, byId) : null);
  }

  private static Domain union(List<Domain> domains) {
    return Domain.of(
        domains.stream().flatMap(domain -> domain.ranges().stream()).toList(),
        domains.stream().anyMatch(Domain::includesNull));
  }

  /// The same values of the type, with no end that the type cannot hold.
  private static Domain withinType(Domain domain, DataType type) {
    if (type.physical() != PhysicalType.INTEGER || type.isWide()) {
      return domain;
    }
    Value min = Value.of(TypeRange.of(type).min());
    Value max = Value.of(TypeRange.of(type).max());
    List<Range> ranges = new ArrayList<>();
    for (Range range : domain.ranges()) {
      if (!range.endsBefore(min) && !range.startsAfter(max)) {
        ranges.add(
            Range.closed(
                range.low().compareTo(min) < 0 ? Value.NULL : range.low(),
                range.high().compareTo(max) > 0 ? Value.NULL : range.high()));
      }
    }
    return Domain.of(ranges, domain.includesNull());
  }
}
