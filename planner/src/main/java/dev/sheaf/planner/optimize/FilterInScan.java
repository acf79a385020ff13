package dev.sheaf.planner.optimize;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.eval.ColumnDomain;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.ValueTest;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.logic.Conditions;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.routing.TabletPruning;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/// Turns the conjuncts that test one column against constants into a scan's domains, and prunes its
/// partitions and buckets by them. The other conjuncts stay in a filter.
final class FilterInScan implements UnaryOperator<Plan> {
  private final Settings settings;
  private final StatementTime time;

  FilterInScan(Settings settings, StatementTime time) {
    this.settings = settings;
    this.time = time;
  }

  @Override
  public Plan apply(Plan plan) {
    return switch (plan) {
      case Plan.Filter(Plan.Scan scan, Expression condition) -> intoTable(scan, condition);
      case Plan.Filter(Plan.ExternalScan scan, Expression condition)
          when scan.table() instanceof SourceTable table && scan.limit() == SourceTable.NO_LIMIT ->
          intoSource(scan, table, condition);
      default -> plan;
    };
  }

  private Plan intoTable(Plan.Scan scan, Expression condition) {
    List<Expression> residual = new ArrayList<>();
    List<ColumnFilter> added =
        filtersOf(condition, scan, at -> scan.outputs().get(at).columnId(), _ -> true, residual);
    Map<Integer, Domain> domains =
        added.stream().collect(Collectors.toMap(ColumnFilter::columnId, ColumnFilter::domain));
    TabletSelection tablets = prune(scan.table(), scan.tablets().partitions(), domains);
    List<ColumnFilter> filters = new ArrayList<>(scan.filters());
    filters.addAll(added);
    return Plans.filter(
        new Plan.Scan(scan.table(), tablets, scan.outputs(), filters, scan.thresholds()), residual);
  }

  private Plan intoSource(Plan.ExternalScan scan, SourceTable table, Expression condition) {
    List<Expression> residual = new ArrayList<>();
    List<ColumnFilter> filters = new ArrayList<>(scan.filters());
    filters.addAll(filtersOf(condition, scan, scan.columns()::get, table::enforces, residual));
    return Plans.filter(
        new Plan.ExternalScan(table, scan.columns(), filters, List.of(), scan.limit()), residual);
  }

  /// @param residual gets the conjuncts that the scan's enforcing its filters does not settle
  private List<ColumnFilter> filtersOf(
      Expression condition,
      Plan scan,
      IntUnaryOperator columnIds,
      Predicate<ColumnFilter> isEnforced,
      List<Expression> residual) {
    // By position among the outputs, what each conjunct rules out. One union of them all is a
    // single sort, where intersecting one by one would take quadratic time.
    Map<Integer, List<Domain>> excluded = new TreeMap<>();
    List<Expression> conjuncts = Expressions.conjuncts(condition);
    List<Optional<ColumnDomain>> found = conjuncts.stream().map(this::domainOf).toList();
    for (int at = 0; at < conjuncts.size(); at++) {
      for (ColumnDomain each :
          found.get(at).isPresent()
              ? List.of(found.get(at).orElseThrow())
              : impliedBy(conjuncts.get(at))) {
        excluded
            .computeIfAbsent(each.column().index(), _ -> new ArrayList<>())
            .add(each.domain().complement());
      }
    }
    List<ColumnFilter> filters = new ArrayList<>();
    BitSet loose = new BitSet();
    List<DataType> types = scan.types();
    excluded.forEach(
        (position, parts) -> {
          DataType type = types.get(position);
          Domain domain = withinType(union(parts).complement(), type);
          if (!domain.isAll()) {
            filters.add(new ColumnFilter(columnIds.applyAsInt(position), type, domain));
            loose.set(position, !isEnforced.test(filters.getLast()));
          }
        });
    for (int at = 0; at < conjuncts.size(); at++) {
      if (found
          .get(at)
          .filter(each -> each.exact() && !loose.get(each.column().index()))
          .isEmpty()) {
        residual.add(conjuncts.get(at));
      }
    }
    return filters;
  }

  private Optional<ColumnDomain> domainOf(Expression conjunct) {
    boolean mayTry =
        settings.isOn(Rewrite.COMPARISON_UNWRAPPING)
            || conjunct instanceof Expression.Call
            || ValueTest.of(conjunct).subject() instanceof Column;
    return mayTry ? ColumnDomain.of(conjunct, time) : Optional.empty();
  }

  /// The domains of the columns that every operand of an OR tests.
  private List<ColumnDomain> impliedBy(Expression conjunct) {
    if (!(conjunct instanceof Expression.Or or) || !settings.isOn(Rewrite.PREDICATE_INFERENCE)) {
      return List.of();
    }
    return or.operands().getFirst().columns().stream()
        .mapToObj(column -> Conditions.impliedBy(or, Columns.positions(column, column + 1)::equals))
        .flatMap(implied -> implied.flatMap(this::domainOf).stream())
        .toList();
  }

  private TabletSelection prune(Table table, List<Partition> chosen, Map<Integer, Domain> domains) {
    IntFunction<Domain> byId = columnId -> domains.getOrDefault(columnId, Domain.ALL);
    List<Partition> partitions = chosen;
    if (settings.isOn(PruningStep.PARTITIONS)) {
      boolean isImpossible = domains.values().stream().anyMatch(Domain::isNone);
      partitions = isImpossible ? List.of() : TabletPruning.partitions(table, byId);
      if (chosen.size() < table.partitions().list().size()) {
        partitions = partitions.stream().filter(Set.copyOf(chosen)::contains).toList();
      }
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
