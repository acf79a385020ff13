package dev.sheaf.planner.order;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// Chooses the order of joins, and the side of each that is held in a table, by their cost.
public final class OrderJoins {
  private final Estimator estimator;

  /// The ids of the recursions whose steps are being visited.
  private final Set<Integer> recursions = new HashSet<>();

  /// A plan, with the region's number for each of its columns.
  private record Built(Plan plan, List<Integer> numbers) {}

  public OrderJoins(Estimator estimator) {
    this.estimator = estimator;
  }

  public Plan apply(Plan plan) {
    if (plan instanceof Plan.Recursion recursion) {
      recursions.add(recursion.id());
    }
    if (!(plan instanceof Plan.Join join)) {
      return Plans.mapInputs(plan, this::apply);
    }
    JoinRegion region = new JoinRegion(join, this::apply);
    JoinGraph graph = new JoinGraph(region, estimator);
    JoinTrees trees = new JoinTrees(graph, estimator, this::readsRound);
    List<BitSet> neighbours = graph.neighbours();
    JoinTree best = GreedySearch.run(trees, neighbours, ExhaustiveSearch.run(trees, neighbours));
    int[] scratch = new int[region.width()];
    Built built = build(best, graph, scratch);
    return Plans.project(built.plan(), rebind(region.outputs(), built.numbers(), scratch));
  }

  private boolean readsRound(Plan plan) {
    return !recursions.isEmpty()
        && Plans.count(
                plan, it -> it instanceof Plan.SharedScan scan && recursions.contains(scan.id()))
            > 0;
  }

  private static Built build(JoinTree tree, JoinGraph graph, int[] scratch) {
    JoinTree.Step step = tree.step();
    if (step == null) {
      JoinGraph.Node node = graph.nodes().get(tree.nodes().nextSetBit(0));
      int end = node.start() + node.plan().types().size();
      return new Built(node.plan(), IntStream.range(node.start(), end).boxed().toList());
    }
    JoinKind kind = step.kind();
    Built left = build(step.left(), graph, scratch);
    Built right = build(step.right(), graph, scratch);
    List<Integer> numbers = new ArrayList<>(left.numbers());
    numbers.addAll(right.numbers());
    List<Expression> condition = rebind(step.condition(), numbers, scratch);
    Plan join = new Plan.Join(kind, left.plan(), right.plan(), Expressions.and(condition));
    if (kind == JoinKind.IN_MARK
        && condition.getFirst()
            instanceof Expression.Comparison(_, Column value, Column candidate)) {
      JoinKey key = new JoinKey(value.index(), candidate.index() - left.numbers().size(), false);
      join =
          new Plan.Join(
              kind, left.plan(), right.plan(), List.of(key), Expression.Literal.TRUE, List.of());
    }
    if (!kind.outputsLeft() || !kind.outputsRight()) {
      numbers = new ArrayList<>((kind.outputsLeft() ? left : right).numbers());
    }
    if (kind.marks()) {
      JoinTree attached = kind.outputsLeft() ? step.right() : step.left();
      JoinGraph.Node node = graph.nodes().get(attached.nodes().nextSetBit(0));
      numbers.add(node.start() + node.plan().types().size());
    }
    return new Built(Plans.filter(join, rebind(step.filter(), numbers, scratch)), numbers);
  }

  private static List<Expression> rebind(
      List<Expression> expressions, List<Integer> numbers, int[] positions) {
    for (int position = 0; position < numbers.size(); position++) {
      positions[numbers.get(position)] = position;
    }
    return expressions.stream().map(each -> Columns.move(each, at -> positions[at])).toList();
  }
}
