package dev.sheaf.planner.optimize;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/// Removes the columns that nothing reads, and the projections that are left with nothing to do.
final class PruneColumns {
  /// A plan that has only the `kept` columns of the one that it replaces, in their order.
  private record Pruned(Plan plan, int[] kept) {
    Pruned(Plan plan, BitSet kept) {
      this(plan, kept.stream().toArray());
    }

    int position(int oldPosition) {
      return Arrays.binarySearch(kept, oldPosition);
    }

    Expression rebind(Expression expression) {
      return expression.replaceColumns(
          column -> new Column(position(column.index()), column.type()));
    }

    List<Integer> rebind(List<Integer> positions) {
      return positions.stream().map(this::position).toList();
    }

    List<SortKey> rebindKeys(List<SortKey> keys) {
      return keys.stream()
          .map(key -> new SortKey(position(key.column()), key.descending(), key.nullsFirst()))
          .toList();
    }
  }

  private PruneColumns() {}

  static Plan apply(Plan plan) {
    return prune(plan, firstColumns(plan.types().size())).plan();
  }

  /// Keeps the `needed` columns, and any that the operator cannot drop.
  private static Pruned prune(Plan plan, BitSet needed) {
    return switch (plan) {
      case Plan.Scan scan ->
          new Pruned(
              new Plan.Scan(
                  scan.table(),
                  scan.tablets(),
                  pick(scan.outputs(), needed),
                  scan.filters(),
                  scan.thresholds()),
              needed);
      case Plan.ExternalScan scan ->
          new Pruned(new Plan.ExternalScan(scan.table(), pick(scan.columns(), needed)), needed);
      case Plan.Leaf _ -> new Pruned(plan, firstColumns(plan.types().size()));
      case Plan.Filter(Plan input, Expression condition) -> {
        BitSet read = condition.columns();
        read.or(needed);
        Pruned below = prune(input, read);
        yield new Pruned(new Plan.Filter(below.plan(), below.rebind(condition)), below.kept());
      }
      case Plan.Project(Plan input, List<Expression> all) -> {
        List<Expression> expressions = pick(all, needed);
        BitSet read = new BitSet();
        expressions.forEach(expression -> read.or(expression.columns()));
        Pruned below = prune(input, read);
        yield new Pruned(
            project(below.plan(), expressions.stream().map(below::rebind).toList()), needed);
      }
      case Plan.Aggregate aggregate -> aggregate(aggregate, needed);
      case Plan.Sort(Plan input, List<SortKey> keys) -> {
        Pruned below = exactly(input, withKeys(needed, keys));
        yield new Pruned(new Plan.Sort(below.plan(), below.rebindKeys(keys)), below.kept());
      }
      case Plan.TopN top -> {
        Pruned below = exactly(top.input(), withKeys(needed, top.keys()));
        yield new Pruned(
            new Plan.TopN(below.plan(), below.rebindKeys(top.keys()), top.count(), top.threshold()),
            below.kept());
      }
      case Plan.Limit limit ->
          new Pruned(limit.withInput(exactly(limit.input(), needed).plan()), needed);
      default -> throw new UnsupportedOperationException("TODO");
    };
  }

  /// For operators that copy every column that they are given.
  private static Pruned exactly(Plan plan, BitSet needed) {
    Pruned pruned = prune(plan, needed);
    List<DataType> types = pruned.plan().types();
    List<Expression> columns =
        needed.stream()
            .map(pruned::position)
            .<Expression>mapToObj(position -> new Column(position, types.get(position)))
            .toList();
    return new Pruned(project(pruned.plan(), columns), needed);
  }

  private static Pruned aggregate(Plan.Aggregate aggregate, BitSet needed) {
    int keyCount = aggregate.keys().size();
    List<AggregateCall> calls =
        pick(aggregate.calls(), needed.get(keyCount, keyCount + aggregate.calls().size()));
    if (keyCount == 0 && calls.isEmpty()) {
      return new Pruned(Plan.Values.ONE_EMPTY_ROW, needed);
    }
    BitSet read = new BitSet();
    aggregate.keys().forEach(read::set);
    calls.forEach(call -> call.arguments().forEach(read::set));
    Pruned below = prune(aggregate.input(), read);
    List<AggregateCall> rebound = new ArrayList<>();
    for (AggregateCall call : calls) {
      rebound.add(
          new AggregateCall(
              call.function(), below.rebind(call.arguments()), call.distinct(), call.type()));
    }
    BitSet kept = firstColumns(keyCount);
    kept.or(needed);
    return new Pruned(
        new Plan.Aggregate(below.plan(), below.rebind(aggregate.keys()), rebound), kept);
  }

  /// Two projections become one only if either just picks columns, so no expression grows.
  private static Plan project(Plan input, List<Expression> expressions) {
    boolean picks = picksColumns(expressions);
    if (picks
        && expressions.size() == input.types().size()
        && IntStream.range(0, expressions.size())
            .allMatch(position -> ((Column) expressions.get(position)).index() == position)) {
      return input;
    }
    if (input instanceof Plan.Project(Plan source, List<Expression> inner)
        && (picks || picksColumns(inner))) {
      return project(
          source,
          expressions.stream()
              .map(expression -> expression.replaceColumns(column -> inner.get(column.index())))
              .toList());
    }
    return new Plan.Project(input, expressions);
  }

  private static boolean picksColumns(List<Expression> expressions) {
    return expressions.stream().allMatch(Column.class::isInstance);
  }

  private static BitSet withKeys(BitSet needed, List<SortKey> keys) {
    BitSet columns = (BitSet) needed.clone();
    keys.forEach(key -> columns.set(key.column()));
    return columns;
  }

  private static BitSet firstColumns(int count) {
    BitSet columns = new BitSet();
    columns.set(0, count);
    return columns;
  }

  private static <T> List<T> pick(List<T> items, BitSet positions) {
    return positions.stream().mapToObj(items::get).toList();
  }
}
