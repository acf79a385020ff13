package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.Nearest;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.planner.logic.Guarantees;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Removes the columns that nothing reads, and the operators that are left with nothing to do.
final class PruneColumns {
  private final boolean dropsJoins;

  /// By the id of each shared table whose readers are being visited, the columns that they read.
  private final Map<Integer, BitSet> shared = new HashMap<>();

  PruneColumns(Settings settings) {
    this.dropsJoins = settings.isOn(Rewrite.JOIN_ELIMINATION);
  }

  Plan apply(Plan plan) {
    return prune(plan, allOf(plan)).plan();
  }

  /// Keeps the `needed` columns, and any that the operator cannot drop. It changes no `needed`.
  private Pruned prune(Plan plan, BitSet needed) {
    return switch (plan) {
      case Plan.Scan scan -> new Pruned(scan.withOutputs(pick(scan.outputs(), needed)), needed);
      case Plan.ExternalScan scan ->
          new Pruned(scan.withColumns(pick(scan.columns(), needed)), needed);
      case Plan.SharedScan scan when shared.containsKey(scan.id()) -> {
        shared.get(scan.id()).or(needed);
        yield new Pruned(plan, allOf(plan)).exactly(needed);
      }
      case Plan.Leaf _, Plan.Phase _, Plan.Recursion _, Plan.Apply _ ->
          new Pruned(Plans.mapInputs(plan, this::apply), allOf(plan));
      case Plan.Filter(Plan input, Expression condition) -> {
        Pruned below = prune(input, with(needed, condition.columns()));
        yield below.under(new Plan.Filter(below.plan(), below.rebind(condition)));
      }
      case Plan.Project(Plan input, List<Expression> all) -> {
        List<Expression> expressions = pick(all, needed);
        Pruned below = prune(input, Columns.readBy(expressions));
        yield new Pruned(
            Plans.project(below.plan(), expressions.stream().map(below::rebind).toList()), needed);
      }
      case Plan.Aggregate aggregate -> aggregate(aggregate, needed);
      case Plan.Sort(Plan input, List<SortKey> keys) -> {
        Pruned below = exactly(input, withKeys(needed, keys));
        yield below.under(new Plan.Sort(below.plan(), below.rebindKeys(keys)));
      }
      case Plan.TopN top -> {
        Pruned below = exactly(top.input(), withKeys(needed, top.keys()));
        yield below.under(
            new Plan.TopN(
                below.plan(), below.rebindKeys(top.keys()), top.count(), top.threshold()));
      }
      case Plan.Limit _, Plan.Union _ ->
          new Pruned(Plans.mapInputs(plan, input -> exactly(input, needed).plan()), needed);
      case Plan.Join join -> join(join, needed);
      case Plan.AsOfJoin join -> asOfJoin(join, needed);
      case Plan.Expand expand -> expand(expand, needed);
      case Plan.Window window -> window(window, needed);
      case Plan.Unnest unnest -> unnest(unnest, needed);
      case Plan.With with -> shared(with, needed);
    };
  }

  private Pruned exactly(Plan plan, BitSet needed) {
    return prune(plan, needed).exactly(needed);
  }

  private Pruned aggregate(Plan.Aggregate aggregate, BitSet needed) {
    int keyCount = aggregate.keys().size();
    List<AggregateCall> calls =
        pick(aggregate.calls(), needed.get(keyCount, keyCount + aggregate.calls().size()));
    if (keyCount == 0 && calls.isEmpty()) {
      return new Pruned(Plan.Values.ONE_EMPTY_ROW, needed);
    }
    BitSet read = new BitSet();
    aggregate.keys().forEach(read::set);
    calls.forEach(call -> read.or(call.columns()));
    Pruned below = prune(aggregate.input(), read);
    return new Pruned(
        new Plan.Aggregate(
            below.plan(),
            below.rebind(aggregate.keys()),
            calls.stream().map(call -> call.mapColumns(below::position)).toList()),
        with(needed, Columns.positions(0, keyCount)));
  }

  private Pruned join(Plan.Join join, BitSet needed) {
    JoinLayout layout = new JoinLayout(join);
    if (dropsJoins && addsNothing(join, layout, needed)) {
      return prune(join.left(), needed);
    }
    int leftWidth = layout.width(Side.LEFT);
    BitSet read = Columns.readBy(layout.conjuncts());
    needed.stream()
        .filter(position -> position != layout.mark())
        .forEach(position -> read.set(layout.outputStart() + position));
    Pruned left = prune(join.left(), read.get(0, leftWidth));
    Pruned right = exactly(join.right(), read.get(leftWidth, layout.pairTypes().size()));
    Expression condition =
        Columns.move(
            join.condition(),
            at ->
                at < leftWidth ? left.position(at) : left.width() + right.position(at - leftWidth));
    BitSet kept = join.kind().outputsLeft() ? left.kept() : new BitSet();
    if (join.kind().outputsRight()) {
      right.kept().stream().forEach(at -> kept.set(leftWidth - layout.outputStart() + at));
    }
    if (join.kind().marks()) {
      kept.set(layout.mark());
    }
    List<JoinKey> keys = rebind(join.keys(), left, right);
    return new Pruned(
        new Plan.Join(join.kind(), left.plan(), right.plan(), keys, condition, join.filters()),
        kept);
  }

  /// Whether the join gives each left row once, with nothing that is needed beside it.
  private static boolean addsNothing(Plan.Join join, JoinLayout layout, BitSet needed) {
    return layout.areWithin(needed, Side.LEFT)
        && switch (join.kind()) {
          case LEFT_MARK, IN_MARK -> true;
          case LEFT -> Guarantees.matchesAtMostOne(join, Side.RIGHT);
          case INNER -> layout.conjuncts().isEmpty() && Guarantees.hasOneRow(join.right());
          default -> false;
        };
  }

  private Pruned asOfJoin(Plan.AsOfJoin join, BitSet needed) {
    int leftWidth = join.left().types().size();
    Nearest nearest = join.nearest();
    BitSet read = (BitSet) needed.clone();
    read.set(nearest.left());
    read.set(leftWidth + nearest.right());
    for (JoinKey key : join.keys()) {
      read.set(key.left());
      read.set(leftWidth + key.right());
    }
    Pruned left = exactly(join.left(), read.get(0, leftWidth));
    Pruned right = exactly(join.right(), read.get(leftWidth, read.length()));
    return new Pruned(
        new Plan.AsOfJoin(
            join.kind(),
            left.plan(),
            right.plan(),
            rebind(join.keys(), left, right),
            new Nearest(
                left.position(nearest.left()),
                nearest.operator(),
                right.position(nearest.right()))),
        read);
  }

  private Pruned expand(Plan.Expand expand, BitSet needed) {
    BitSet read = new BitSet();
    expand.projections().forEach(all -> read.or(Columns.readBy(pick(all, needed))));
    Pruned below = prune(expand.input(), read);
    List<List<Expression>> projections =
        expand.projections().stream()
            .map(all -> pick(all, needed).stream().map(below::rebind).toList())
            .toList();
    return new Pruned(new Plan.Expand(below.plan(), projections), needed);
  }

  private Pruned window(Plan.Window window, BitSet needed) {
    int width = window.input().types().size();
    List<WindowCall> calls = pick(window.calls(), needed.get(width, width + window.calls().size()));
    if (calls.isEmpty()) {
      return prune(window.input(), needed);
    }
    BitSet read = withKeys(needed.get(0, width), window.order());
    window.partition().forEach(read::set);
    calls.forEach(call -> read.or(call.columns()));
    Pruned below = exactly(window.input(), read);
    return new Pruned(
        new Plan.Window(
            below.plan(),
            below.rebind(window.partition()),
            below.rebindKeys(window.order()),
            calls.stream().map(call -> call.mapColumns(below::position)).toList(),
            window.limit()),
        with(needed, read));
  }

  private Pruned unnest(Plan.Unnest unnest, BitSet needed) {
    int width = unnest.input().types().size();
    BitSet read = needed.get(0, width);
    unnest.arrays().forEach(read::set);
    Pruned below = prune(unnest.input(), read);
    return new Pruned(
        new Plan.Unnest(below.plan(), below.rebind(unnest.arrays()), unnest.outer()),
        with(below.kept(), Columns.positions(width, unnest.types().size())));
  }

  /// A reader that does not want every column is by then directly under a projection.
  private Pruned shared(Plan.With with, BitSet needed) {
    BitSet read = new BitSet();
    shared.put(with.id(), read);
    Pruned readers = prune(with.right(), needed);
    shared.remove(with.id());
    Pruned table = exactly(with.left(), read);
    Plan narrow = new Plan.SharedScan(with.id(), List.copyOf(table.plan().types()));
    Plan right =
        Plans.rewrite(
            readers.plan(),
            plan ->
                plan instanceof Plan.Project(Plan.SharedScan scan, List<Expression> expressions)
                        && scan.id() == with.id()
                    ? Plans.project(narrow, expressions.stream().map(table::rebind).toList())
                    : plan);
    return readers.under(with.withInputs(table.plan(), right));
  }

  private static List<JoinKey> rebind(List<JoinKey> keys, Pruned left, Pruned right) {
    return keys.stream()
        .map(it -> new JoinKey(left.position(it.left()), right.position(it.right()), it.nullSafe()))
        .toList();
  }

  private static BitSet withKeys(BitSet needed, List<SortKey> keys) {
    BitSet columns = (BitSet) needed.clone();
    keys.forEach(key -> columns.set(key.column()));
    return columns;
  }

  /// @param more is changed
  private static BitSet with(BitSet needed, BitSet more) {
    more.or(needed);
    return more;
  }

  private static BitSet allOf(Plan plan) {
    return Columns.positions(0, plan.types().size());
  }

  private static <T> List<T> pick(List<T> items, BitSet positions) {
    return positions.stream().mapToObj(items::get).toList();
  }
}
