package dev.sheaf.planner.view;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Reads the fresh slices of materialized views in the place of tables, where that is cheaper.
public final class ViewRewrite {
  private final ViewCatalog catalog;
  private final StatementTime time;
  private final UnaryOperator<Plan> narrow;
  private final boolean explains;
  private final List<StoredView> views = new ArrayList<>();
  private final StandIns standIns = new StandIns();
  private final Map<String, String> uses = new TreeMap<>();
  private final Map<String, String> refusals = new TreeMap<>();

  private record Candidate(StoredView view, double cost, Supplier<Plan> plan, String use) {}

  /// What a query asks of any view with certain leaves.
  private static final class Demand {
    final long soleTableId;

    /// With those leaves first, or null if it lacks one.
    final @Nullable Block query;

    /// The columns of them that it reads.
    final int[] read;

    /// Those that its conditions read.
    final BitSet restricted;

    Demand(StoredView view, Block block) {
      int[] places = ViewMatch.align(view, block.leaves());
      int count = view.shape().layout().rows().leaves().size();
      this.soleTableId = view.soleTableId();
      this.query = places == null ? null : block.reordered(places);
      this.read =
          query == null
              ? new int[0]
              : query.read().stream().filter(column -> Block.leafOf(column) < count).toArray();
      this.restricted = query == null ? new BitSet() : Columns.readBy(query.conditions());
    }

    boolean isFor(StoredView view) {
      return soleTableId != Materialization.Storage.NO_TABLE && soleTableId == view.soleTableId();
    }
  }

  /// @param narrow takes a plan's conditions into its scans
  /// @param explains whether [#notes] will be asked for
  public ViewRewrite(
      ViewCatalog catalog, StatementTime time, UnaryOperator<Plan> narrow, boolean explains) {
    this.catalog = catalog;
    this.time = time;
    this.narrow = narrow;
    this.explains = explains;
  }

  /// Takes a plan without correlation, with its constants folded, and otherwise as it was bound.
  public Plan apply(Plan plan) {
    Set<Long> seen = new HashSet<>();
    collectViews(plan, seen);
    return views.isEmpty()
        ? plan
        : seen.stream().allMatch(id -> id > 0)
            ? rewrite(plan)
            : standIns.takeOut(rewrite(standIns.putIn(plan)));
  }

  /// A line for each view that was used; or if none was, for each over the query's tables.
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    uses.forEach((name, use) -> notes.add("MATERIALIZED VIEW %s is used%s".formatted(name, use)));
    if (uses.isEmpty()) {
      views.forEach(view -> refuse(view, () -> "the query does not read the rows that it does"));
      refusals.forEach(
          (name, reason) ->
              notes.add("MATERIALIZED VIEW %s is not used: %s".formatted(name, reason)));
    }
    return notes;
  }

  private void collectViews(Plan plan, Set<Long> seen) {
    long id = StandIns.idReadBy(plan);
    if (id != Materialization.Storage.NO_TABLE && seen.add(id)) {
      for (StoredView view : catalog.storedViews(id)) {
        if (seen.size() == 1 || !views.contains(view)) {
          views.add(view);
        }
      }
    }
    plan.inputs().forEach(input -> collectViews(input, seen));
  }

  private Plan rewrite(Plan plan) {
    Plan.Aggregate aggregate = plan instanceof Plan.Aggregate grouping ? grouping : null;
    Block block = Block.of(aggregate == null ? plan : aggregate.input());
    if (aggregate != null) {
      block = withoutUnread(block, aggregate);
    }
    // An aggregation that cannot be rolled up may itself be what a view stores.
    Candidate best = cheapest(block, aggregate);
    if (best == null && aggregate != null) {
      best = cheapest(Block.of(plan), null);
    }
    if (best == null) {
      return Plans.mapInputs(
          plan, aggregate != null || Block.isInside(plan) ? this::rewriteLeaves : this::rewrite);
    }
    if (explains && isVisible(best.view)) {
      uses.put(best.view.view().qualifiedName(), best.use);
    }
    return best.plan.get();
  }

  private Plan rewriteLeaves(Plan plan) {
    return Block.isInside(plan)
        ? Plans.mapInputs(plan, this::rewriteLeaves)
        : plan instanceof Plan.Leaf ? plan : rewrite(plan);
  }

  private static Block withoutUnread(Block block, Plan.Aggregate aggregate) {
    BitSet read = new BitSet();
    aggregate.keys().forEach(read::set);
    aggregate.calls().forEach(call -> read.or(call.columns()));
    List<Expression> outputs = new ArrayList<>(block.outputs());
    for (int at = read.nextClearBit(0); at < outputs.size(); at = read.nextClearBit(at + 1)) {
      outputs.set(at, new Expression.Literal(Value.NULL, outputs.get(at).type()));
    }
    return block.with(outputs);
  }

  private @Nullable Candidate cheapest(Block block, Plan.@Nullable Aggregate aggregate) {
    Candidate best = null;
    Demand demand = null;
    for (StoredView view : views) {
      // Most of a table's views read nothing else, and so need the query in the same form.
      if (demand == null || !demand.isFor(view)) {
        demand = new Demand(view, block);
      }
      if (demand.query == null || !mayAnswer(view, demand, aggregate != null)) {
        continue;
      }
      try {
        Candidate next = candidate(view, new ViewMatch(view, demand.query, time), aggregate);
        refuse(view, () -> "another view costs less");
        best = best == null || next.cost < best.cost ? next : best;
      } catch (Mismatch mismatch) {
        refuse(view, mismatch::reason);
      }
    }
    return best;
  }

  /// The tests that take next to no time, since a table may have many views.
  private boolean mayAnswer(StoredView view, Demand demand, boolean isGrouped) {
    ViewShape shape = view.shape();
    for (Materialization.Source source : shape.sources()) {
      if (!standIns.has(source)) {
        return refuse(view, () -> "the columns of an external table have changed");
      }
    }
    if (shape.isGrouped() && !isGrouped) {
      return refuse(view, () -> "it has groups, and the query reads rows");
    }
    for (int column : demand.read) {
      if (!shape.terms().mentions(column)) {
        return explains
            && refuse(
                view,
                () ->
                    "it lacks "
                        + requireNonNull(demand.query)
                            .sql(new Expression.Column(column, DataType.NULL)));
      }
    }
    for (int column : shape.terms().restricted()) {
      if (!demand.restricted.get(column)) {
        return refuse(view, () -> ViewMatch.LEAVES_OUT_ROWS);
      }
    }
    return !shape.readsZone()
        || view.view().stored().zone().normalized().equals(time.zone().normalized())
        || refuse(view, () -> "it was worked out in another time zone");
  }

  private Candidate candidate(StoredView view, ViewMatch match, Plan.@Nullable Aggregate aggregate)
      throws Mismatch {
    ViewShape shape = view.shape();
    List<Expression> conditions = match.leftoverConditions();
    ViewMatch.Recipe recipe =
        aggregate == null
            ? match.ofRows(rows -> rows)
            : shape.isGrouped() ? match.ofGroups(aggregate) : match.ofRows(aggregate::withInput);
    Supplier<List<Plan.Scan>> scans =
        Suppliers.memoize(() -> Plans.scans(narrowed(match.replaced())));
    Supplier<List<Partition>> partitions =
        () ->
            scans.get().stream()
                .filter(scan -> scan.table().id() == view.driverId())
                .flatMap(scan -> scan.tablets().partitions().stream())
                .toList();
    List<Expression> filters = match.filters(conditions, partitions);

    Slices slices = Slices.of(view, catalog.contentsOf(view, standIns), partitions.get());
    Table storage = isVisible(view) ? slices.storage() : withoutName(slices.storage());
    Plan stored = shape.scan(storage, slices.fresh());
    ScanCosts costs = new ScanCosts(catalog::statistics);
    double tables =
        costs.of(scans.get())
            + (standIns.isEmpty()
                ? 0
                : scans.get().stream().mapToLong(scan -> standIns.rowsOf(scan.table())).sum());
    double cost =
        costs.of(
                Plans.scans(
                    shape.isGrouped() ? stored : narrow.apply(match.filtered(stored, filters))))
            + tables * costs.shareOf(scans.get(), view.driverId(), slices.stale());
    if (cost > tables || (cost == tables && isPlainCopy(shape))) {
      throw new Mismatch(() -> "it would cost no less than the tables");
    }
    ViewMatch.Sources sources =
        new ViewMatch.Sources(
            slices.hasRetractions() ? shape.netted(stored) : stored, slices.stale());
    return new Candidate(
        view,
        cost - tables,
        () -> match.build(recipe, filters, sources),
        slices.stale().isEmpty()
            ? ""
            : ", but not for %d of %d partitions, which are stale"
                .formatted(slices.stale().size(), partitions.get().size()));
  }

  private Plan narrowed(Block rows) {
    return rows.conditions().isEmpty()
            && rows.leaves().stream().allMatch(Plan.Scan.class::isInstance)
        ? rows.toPlan()
        : narrow.apply(rows.toPlan());
  }

  private static boolean isPlainCopy(ViewShape shape) {
    return !shape.isGrouped() && shape.readsOneScan() && Columns.areBare(shape.layout().values());
  }

  private static Table withoutName(Table storage) {
    return new Table(
        storage.id(),
        "",
        storage.definition().with(draft -> draft.name = "(a materialized view)"),
        storage.partitions());
  }

  private boolean isVisible(StoredView view) {
    return catalog.caller().sees(Securable.of(view.view()));
  }

  /// Keeps the first reason for each view, and returns false.
  @CanIgnoreReturnValue
  private boolean refuse(StoredView view, Supplier<String> reason) {
    if (explains && isVisible(view)) {
      refusals.computeIfAbsent(view.view().qualifiedName(), _ -> reason.get());
    }
    return false;
  }
}
