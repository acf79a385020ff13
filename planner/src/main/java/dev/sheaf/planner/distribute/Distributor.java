package dev.sheaf.planner.distribute;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.planner.catalog.Locations;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.estimate.Statistics;
import dev.sheaf.planner.logic.Lineage;
import dev.sheaf.planner.plan.Dispersal;
import dev.sheaf.planner.plan.Fragment;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.QueryPlan;
import dev.sheaf.planner.session.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Chooses where each operator of a plan runs, from the scans upwards.
public final class Distributor {
  private final ScanPlacement scans;
  private final Movers movers;
  private final Estimator estimator;
  private final Settings settings;
  private final boolean recurs;
  private final Map<Integer, Partitioning> sharedTables = new HashMap<>();
  private int nextSharedTableId;

  /// An optimized plan, and what it was made with.
  ///
  /// @param gatherResult false for a write, which takes the rows from any of the coordinator's
  ///   threads
  public record Request(
      Plan plan,
      List<Field> fields,
      boolean gatherResult,
      Statistics statistics,
      Settings settings) {
    private QueryPlan planOf(List<Fragment> fragments, @Nullable Dispersal dispersal) {
      List<Plan> roots = fragments.stream().map(Fragment::root).toList();
      return new QueryPlan(
          fragments, fields, () -> new Estimator(statistics, roots)::rows, dispersal);
    }
  }

  private Distributor(Plan plan, ScanPlacement scans, Estimator estimator, Settings settings) {
    this.scans = scans;
    this.movers = new Movers(scans.nodes());
    this.estimator = estimator;
    this.settings = settings;
    this.recurs = Plans.count(plan, Plan.Recursion.class::isInstance) > 0;
    this.nextSharedTableId = Plans.unusedId(plan);
  }

  /// Spreads the plan over the nodes that hold its tables, if that is worth while.
  ///
  /// @param locations null on a node that runs alone
  public static QueryPlan plan(Request request, @Nullable Locations locations) {
    QueryPlan alone =
        request.planOf(new Fragmenter().finish(request.plan, request.gatherResult), null);
    // The ids of rows mean something only to the node that numbers their parts.
    if (locations == null || Plans.scans(request.plan).stream().anyMatch(Plan.Scan::readsRowIds)) {
      return alone;
    }
    return spread(request, locations, alone, () -> spread(request, locations, alone, () -> alone));
  }

  private static QueryPlan spread(
      Request request, Locations locations, QueryPlan alone, Supplier<QueryPlan> fallback) {
    Plan plan = request.plan;
    Estimator estimator = new Estimator(request.statistics, List.of(plan));
    ScanPlacement scans = new ScanPlacement(plan, locations, request.settings, estimator);
    if (scans.nodes().size() == 1) {
      return alone;
    }
    Distributor distributor = new Distributor(plan, scans, estimator, request.settings);
    List<Fragment> fragments =
        distributor.movers.finish(distributor.gathered(plan), request.gatherResult);
    QueryPlan spread = request.planOf(fragments, new Dispersal(scans.nodes(), alone, fallback));
    return spread.scans().stream().anyMatch(scan -> scan.tablets().readers().isSpread())
            || fragments.stream()
                .anyMatch(
                    each ->
                        Plans.count(
                                each.root(),
                                node -> node instanceof Plan.ExternalScan scan && scan.isSpread())
                            > 0)
        ? spread
        : alone;
  }

  private Plan gathered(Plan plan) {
    return scans.isBetterAtHome(plan) ? plan : movers.gather(place(plan)).plan();
  }

  private Placed place(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scans.place(scan);
      case Plan.ExternalScan scan -> scans.place(scan);
      case Plan.SharedScan scan -> new Placed(scan, requireNonNull(sharedTables.get(scan.id())));
      case Plan.Leaf _ -> Placed.single(plan);
      case Plan.Filter filter -> place(filter.input()).below(filter);
      case Plan.Unnest unnest -> place(unnest.input()).below(unnest);
      case Plan.Project _, Plan.Expand _ -> {
        Plan.Unary operator = (Plan.Unary) plan;
        Placed input = place(operator.input());
        yield new Placed(
            operator.withInput(input.plan()),
            input.rows().through(plan.types().size(), column -> Lineage.below(plan, column)));
      }
      case Plan.Aggregate aggregate when AggregatePlacement.needsAllRows(aggregate) ->
          onCoordinator(aggregate);
      case Plan.Aggregate aggregate ->
          new AggregatePlacement(movers, estimator, settings)
              .place(aggregate, place(aggregate.input()));
      case Plan.Sort sort -> {
        Placed sorted = place(sort.input()).below(sort);
        yield sorted.isSpread() ? movers.merge(sorted, sort.keys()) : sorted;
      }
      case Plan.TopN top -> {
        Placed best = place(top.input()).below(top);
        yield best.isSpread()
            ? movers.merge(best, top.keys()).below(new Plan.Limit(top, 0, top.count()))
            : best;
      }
      case Plan.Limit limit -> limit(limit);
      case Plan.Window window when window.partition().isEmpty() -> onCoordinator(window);
      case Plan.Window window -> {
        Placed input = place(window.input());
        yield (movers.findsTogether(input, window.partition())
                ? input
                : movers.shuffle(input, window.partition()))
            .below(window);
      }
      case Plan.Union union -> union(union);
      case Plan.Join _, Plan.AsOfJoin _ -> {
        Plan.Binary join = (Plan.Binary) plan;
        yield new JoinPlacement(
                movers,
                estimator,
                settings,
                () -> nextSharedTableId++,
                join,
                place(join.left()),
                place(join.right()))
            .place();
      }
      case Plan.With with -> {
        Placed table = recurs ? Placed.single(gathered(with.left())) : place(with.left());
        sharedTables.put(with.id(), table.rows());
        Placed rest = place(with.right());
        yield new Placed(with.withInputs(table.plan(), rest.plan()), rest.rows());
      }
      // Its rounds are too short to wait for other nodes in each.
      case Plan.Recursion recursion ->
          Placed.single(recursion.withInputs(gathered(recursion.left()), recursion.right()));
      case Plan.Apply _, Plan.Phase _ ->
          throw new IllegalArgumentException("No optimized plan has a " + plan.getClass());
    };
  }

  private Placed onCoordinator(Plan.Unary operator) {
    return Placed.single(operator.withInput(gathered(operator.input())));
  }

  private Placed limit(Plan.Limit limit) {
    if (scans.isBetterAtHome(limit.input())) {
      return Placed.single(limit);
    }
    Placed input = place(limit.input());
    long end = new RowWindow(limit.offset(), limit.count()).end();
    boolean thins = input.isSpread() && end < Plan.Limit.ALL;
    return movers.gather(thins ? input.below(new Plan.Limit(limit, 0, end)) : input).below(limit);
  }

  private Placed union(Plan.Union union) {
    List<Placed> inputs = union.inputs().stream().map(this::place).toList();
    if (inputs.stream().noneMatch(Placed::isSpread)) {
      return Placed.single(union.withInputs(Lists.transform(inputs, Placed::plan)));
    }
    return new Placed(
        union.withInputs(inputs.stream().map(each -> movers.spread(each).plan()).toList()),
        Partitioning.ANY);
  }
}
