package dev.sheaf.planner.optimize;

import com.google.common.collect.Lists;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.catalog.SourceTable;
import dev.sheaf.planner.estimate.ColumnEstimate;
import dev.sheaf.planner.estimate.Estimate;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.logic.EqualColumns;
import dev.sheaf.planner.logic.Facts;
import dev.sheaf.planner.logic.Lineage;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/// Sends the keys on the right of each join to the scans on its left whose columns must equal them.
final class PlaceJoinFilters {
  /// With many tables joined on one key, only the joins with the fewest rows are worth asking.
  private static final int MOST_PER_COLUMN = 3;

  /// A filter that is thought to pass more than this is not worth making.
  private static final double MOST_PASSED = 0.9;

  private final Estimator estimator;
  private final Facts facts = new Facts();
  private int lastId;

  /// One key of a join, which takes the filters that are made from it.
  private record Source(int key, boolean nullSafe, double rows, List<Plan.JoinFilter> filters) {}

  /// A row is of no use unless the source has its value in this column.
  private record Demand(int column, Source source) {}

  PlaceJoinFilters(Estimator estimator) {
    this.estimator = estimator;
  }

  Plan apply(Plan plan) {
    return place(plan, List.of());
  }

  private Plan place(Plan plan, List<Demand> demands) {
    return switch (plan) {
      case Plan.Scan scan ->
          demands.isEmpty()
              ? scan
              : scan.withJoinFilters(
                  filters(
                      demands,
                      at -> scan.outputs().get(at).columnId(),
                      Lists.transform(scan.outputs(), ScanOutput::type)));
      case Plan.ExternalScan scan
          when scan.table() instanceof SourceTable && scan.limit() == SourceTable.NO_LIMIT ->
          scan.withJoinFilters(filters(demands, scan.columns()::get, scan.types()));
      case Plan.Join join -> join(join, demands);
      case Plan.With with -> with.withInputs(apply(with.left()), place(with.right(), demands));
      // A step's tables may outlast the round whose keys a filter would hold.
      case Plan.Recursion recursion ->
          recursion.withInputs(apply(recursion.left()), recursion.right());
      case Plan.AsOfJoin join -> {
        int width = join.left().types().size();
        List<Demand> left = demands.stream().filter(demand -> demand.column() < width).toList();
        yield join.withInputs(place(join.left(), left), apply(join.right()));
      }
      default -> {
        List<Demand> below = new ArrayList<>();
        for (Demand demand : demands) {
          int column = Lineage.below(plan, demand.column());
          if (column != Lineage.NONE) {
            below.add(new Demand(column, demand.source()));
          }
        }
        yield Plans.mapInputs(plan, input -> place(input, below));
      }
    };
  }

  private Plan join(Plan.Join join, List<Demand> demands) {
    List<Demand> left = new ArrayList<>();
    List<Demand> right = new ArrayList<>();
    JoinLayout layout = new JoinLayout(join);
    for (Side side : Side.values()) {
      List<Demand> own = entering(join, layout, side, demands);
      (side == Side.LEFT ? left : right).addAll(own);
      (side == Side.LEFT ? right : left).addAll(acrossKeys(join, side, own));
    }
    Plan newRight = place(join.right(), fewest(right));
    List<Plan.JoinFilter> filters = new ArrayList<>();
    if (!join.kind().keepsUnmatchedLeft()) {
      boolean isWhole = Plans.count(newRight, PlaceJoinFilters::dropsRows) == 0;
      for (int index = 0; index < join.keys().size(); index++) {
        JoinKey key = join.keys().get(index);
        if (!isWhole || lacksValues(join, key)) {
          Source source = new Source(index, key.nullSafe(), estimator.rows(join.right()), filters);
          left.add(new Demand(key.left(), source));
        }
      }
    }
    Plan newLeft = place(join.left(), fewest(left));
    return new Plan.Join(
        join.kind(), newLeft, newRight, join.keys(), join.condition(), List.copyOf(filters));
  }

  /// The demands on one side's columns. Where dropping its rows makes rows of NULLs, those meet no
  /// demand either, unless it is null-safe.
  private static List<Demand> entering(
      Plan.Join join, JoinLayout layout, Side side, List<Demand> demands) {
    JoinKind kind = join.kind();
    List<Demand> own = new ArrayList<>();
    for (Demand demand : demands) {
      int position = layout.outputStart() + demand.column();
      if (demand.column() != layout.mark()
          && layout.sideOf(position) == side
          && !(side.isPadded(kind) && (demand.source().nullSafe() || kind == JoinKind.SINGLE))) {
        own.add(new Demand(position - layout.start(side), demand.source()));
      }
    }
    return own;
  }

  /// A row whose key no useful row of this side has is of no use on the other side either.
  private List<Demand> acrossKeys(Plan.Join join, Side side, List<Demand> demands) {
    if (demands.isEmpty() || join.kind() == JoinKind.IN_MARK) {
      return List.of();
    }
    EqualColumns equal = new EqualColumns(facts.of(side.of(join)));
    List<Demand> across = new ArrayList<>();
    for (Demand demand : demands) {
      for (JoinKey key : join.keys()) {
        if (equal.areEqual(demand.column(), side.of(key))) {
          across.add(new Demand(side.other().of(key), demand.source()));
        }
      }
    }
    return across;
  }

  /// Where rows are dropped the estimates may be far off, and a filter is worth trying in any case.
  private static boolean dropsRows(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> !scan.filters().isEmpty() || !scan.joinFilters().isEmpty();
      case Plan.Join join ->
          join.kind() != JoinKind.INNER || !join.condition().equals(Expression.Literal.TRUE);
      case Plan.Project _, Plan.Aggregate _ -> false;
      default -> true;
    };
  }

  private boolean lacksValues(Plan.Join join, JoinKey key) {
    Estimate right = estimator.of(join.right());
    ColumnEstimate offered = right.columns().get(key.right());
    ColumnEstimate sought = estimator.of(join.left()).columns().get(key.left());
    return offered.isGuess()
        || Math.min(right.rows(), offered.distinct()) <= sought.distinct() * MOST_PASSED;
  }

  private static List<Demand> fewest(List<Demand> demands) {
    Map<Integer, List<Source>> byColumn = new HashMap<>();
    List<Demand> kept = new ArrayList<>();
    demands.sort(Comparator.comparingDouble(demand -> demand.source().rows()));
    for (Demand demand : demands) {
      List<Source> sources = byColumn.computeIfAbsent(demand.column(), _ -> new ArrayList<>());
      if (sources.size() < MOST_PER_COLUMN
          && sources.stream().noneMatch(each -> Plans.isSame(each, demand.source()))) {
        sources.add(demand.source());
        kept.add(demand);
      }
    }
    return kept;
  }

  private List<Plan.JoinFilter> filters(
      List<Demand> demands, IntUnaryOperator columnIds, List<DataType> types) {
    List<Plan.JoinFilter> filters = new ArrayList<>();
    for (Demand demand : demands) {
      Source source = demand.source();
      filters.add(
          new Plan.JoinFilter(
              ++lastId,
              source.key(),
              columnIds.applyAsInt(demand.column()),
              types.get(demand.column())));
      source.filters().add(filters.getLast());
    }
    return filters;
  }
}
