package dev.sheaf.planner.order;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.estimate.ColumnEstimate;
import dev.sheaf.planner.estimate.Costs;
import dev.sheaf.planner.estimate.Estimate;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.estimate.Overlap;
import dev.sheaf.planner.estimate.Selectivity;
import dev.sheaf.planner.logic.Lineage;
import dev.sheaf.planner.order.JoinRegion.Attachment;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Makes the trees of one graph, with their conditions, rows and costs.
final class JoinTrees {
  /// A table of the other side serves all the rounds of a recursion, so a round should probe.
  private static final double CARRYING_A_ROUND = 1e9;

  private final JoinGraph graph;
  private final Estimator estimator;

  /// By column number, the work in its node that a runtime filter on it shrinks.
  private final Map<Integer, Double> reducible = new HashMap<>();

  private final Map<Integer, Overlap> attachments = new HashMap<>();
  private final List<JoinTree> leaves = new ArrayList<>();

  /// @param readsRound whether a plan's rows change from one round of a recursion to the next
  JoinTrees(JoinGraph graph, Estimator estimator, Predicate<Plan> readsRound) {
    this.graph = graph;
    this.estimator = estimator;
    for (JoinGraph.Node node : graph.nodes()) {
      double carried =
          readsRound.test(node.plan()) ? CARRYING_A_ROUND : Costs.ofCarrying(node.plan().types());
      BitSet only = Columns.positions(leaves.size(), leaves.size() + 1);
      leaves.add(new JoinTree(only, new BitSet(), node.rows(), work(node.plan()), carried, null));
    }
    for (int edge = 0; edge < graph.edges().size(); edge++) {
      for (int node : graph.edges().get(edge).nodes().stream().toArray()) {
        leaves.get(node).edges().set(edge);
      }
    }
  }

  /// A tree for each node.
  List<JoinTree> leaves() {
    return leaves;
  }

  /// The cheaper way round to join two trees, or null if they may not be joined.
  @Nullable JoinTree join(JoinTree first, JoinTree second) {
    if (attachment(first) != null && attachment(second) == null) {
      return join(/* first= */ second, /* second= */ first);
    }
    Attachment attachment = attachment(second);
    int node = second.nodes().nextSetBit(0);
    if (attachment != null
        && (attachment(first) != null
            || !covers(first.nodes(), graph.nodes().get(node).required()))) {
      return null;
    }
    Meeting meeting = new Meeting(first, second);
    if (attachment == null) {
      return meeting.cheaper(JoinKind.INNER, meeting.conjuncts, List.of(), meeting.overlap(), 1);
    }
    Overlap overlap =
        attachments.computeIfAbsent(
            node,
            _ ->
                Overlap.of(
                    attachment.conjuncts(), graph.columns(), at -> graph.nodeOf(at) != node));
    return meeting.cheaper(
        attachment.kind(), attachment.conjuncts(), meeting.conjuncts, overlap, meeting.residual);
  }

  private @Nullable Attachment attachment(JoinTree tree) {
    return tree.step() == null ? graph.nodes().get(tree.nodes().nextSetBit(0)).attachment() : null;
  }

  /// The edges that come to apply when two trees are joined.
  private final class Meeting {
    private final JoinTree first;
    private final JoinTree second;
    private final BitSet nodes;
    private final List<Expression> conjuncts = new ArrayList<>();
    private final List<ColumnEstimate> firstKeys = new ArrayList<>();
    private final List<ColumnEstimate> secondKeys = new ArrayList<>();
    private double residual = 1;

    Meeting(JoinTree first, JoinTree second) {
      this.first = first;
      this.second = second;
      this.nodes = union(first.nodes(), second.nodes());
      BitSet shared = (BitSet) first.edges().clone();
      shared.and(second.edges());
      List<JoinGraph.Key> keys = new ArrayList<>();
      List<JoinGraph.Test> tests = new ArrayList<>();
      for (int edge = shared.nextSetBit(0); edge >= 0; edge = shared.nextSetBit(edge + 1)) {
        switch (graph.edges().get(edge)) {
          case JoinGraph.Key key -> keys.add(key);
          case JoinGraph.Test test -> tests.add(test);
        }
      }
      BitSet inFirst = preferred(first, keys);
      BitSet inSecond = preferred(second, keys);
      for (JoinGraph.Key key : keys) {
        conjuncts.add(
            new Comparison(
                ComparisonOperator.EQUAL,
                member(key, first, inFirst, firstKeys),
                member(key, second, inSecond, secondKeys)));
      }
      tests.stream().filter(test -> covers(nodes, test.nodes())).forEach(this::add);
    }

    Overlap overlap() {
      return Overlap.of(firstKeys, secondKeys, residual);
    }

    /// @param passing the share of the join's rows that pass the `filter`
    JoinTree cheaper(
        JoinKind kind,
        List<Expression> condition,
        List<Expression> filter,
        Overlap overlap,
        double passing) {
      double rows = Estimate.bounded(overlap.rows(kind, first.rows(), second.rows()) * passing);
      double carried = first.carried() + (kind.outputsRight() ? second.carried() : 0);
      BitSet edges = union(first.edges(), second.edges());
      JoinTree.Step step = new JoinTree.Step(kind, first, second, condition, filter);
      JoinTree best = new JoinTree(nodes, edges, rows, cost(step, overlap), carried, step);
      JoinKind mirrored = JoinLayout.mirrored(kind).orElse(null);
      if (mirrored == null) {
        return best;
      }
      step = new JoinTree.Step(mirrored, second, first, condition, filter);
      JoinTree other =
          new JoinTree(nodes, edges, rows, cost(step, overlap.mirrored()), carried, step);
      return other.isCheaperThan(best) ? other : best;
    }

    private void add(JoinGraph.Test test) {
      conjuncts.add(test.condition());
      JoinLayout.Equality key =
          attachment(second) == null
              ? JoinLayout.Equality.of(test.condition(), at -> first.nodes().get(graph.nodeOf(at)))
                  .orElse(null)
              : null;
      if (key == null) {
        residual *= test.selectivity();
      } else {
        firstKeys.add(Selectivity.valuesOf(key.left(), graph.columns()));
        secondKeys.add(Selectivity.valuesOf(key.right(), graph.columns()));
      }
    }
  }

  /// The nodes to take key columns from: those that have them all, as a foreign key's table does.
  private static BitSet preferred(JoinTree tree, List<JoinGraph.Key> keys) {
    BitSet complete = (BitSet) tree.nodes().clone();
    keys.forEach(key -> complete.and(key.nodes()));
    return complete.isEmpty() ? tree.nodes() : complete;
  }

  /// The column of the largest preferred node. It has only the values that all in the tree have.
  private Column member(
      JoinGraph.Key key, JoinTree tree, BitSet preferred, List<ColumnEstimate> estimates) {
    Column chosen = null;
    double fewest = Double.MAX_VALUE;
    for (Column member : key.members()) {
      int node = graph.nodeOf(member.index());
      if (tree.nodes().get(node)) {
        fewest = Math.min(fewest, graph.columns().get(member.index()).distinct());
        chosen = chosen == null && preferred.get(node) ? member : chosen;
      }
    }
    estimates.add(graph.columns().get(requireNonNull(chosen).index()).withDistinct(fewest));
    return chosen;
  }

  private double cost(JoinTree.Step step, Overlap overlap) {
    JoinTree left = step.left();
    JoinTree right = step.right();
    double saved =
        step.kind().keepsUnmatchedLeft()
            ? 0
            : reducibleWork(step) * (1 - overlap.found(right.rows()));
    return Math.max(0, left.cost() - saved)
        + right.cost()
        + Costs.ofJoin(step.kind(), left.rows(), right.rows(), right.carried(), overlap);
  }

  /// The work in a single node on the left that the join's runtime filters would shrink.
  private double reducibleWork(JoinTree.Step step) {
    JoinTree left = step.left();
    if (left.step() != null || left.cost() == 0) {
      return 0;
    }
    int index = left.nodes().nextSetBit(0);
    JoinGraph.Node node = graph.nodes().get(index);
    double most = 0;
    for (Expression conjunct : step.condition()) {
      int column =
          JoinLayout.Equality.of(conjunct, at -> graph.nodeOf(at) == index)
              .map(key -> Lineage.source(key.left()))
              .orElse(Lineage.NONE);
      if (column != Lineage.NONE) {
        most =
            Math.max(
                most,
                reducible.computeIfAbsent(
                    column, _ -> reaches(node.plan(), column - node.start()) ? left.cost() : 0));
      }
    }
    return most;
  }

  /// Whether a runtime filter on a column gets as far as a scan, or joins that it can thin out.
  private static boolean reaches(Plan plan, int column) {
    if (plan instanceof Plan.Scan || plan instanceof Plan.Join) {
      return true;
    }
    int below = Lineage.below(plan, column);
    return below != Lineage.NONE && plan.inputs().stream().anyMatch(input -> reaches(input, below));
  }

  /// What a node's own aggregations and sorts cost.
  private double work(Plan plan) {
    double own =
        switch (plan) {
          case Plan.Aggregate aggregate ->
              Costs.ofAggregation(
                  estimator.rows(aggregate.input()),
                  estimator.rows(plan),
                  plan.types().subList(0, aggregate.keys().size()));
          case Plan.Window _, Plan.Sort _ -> Costs.ofSort(estimator.rows(plan));
          default -> 0;
        };
    return plan instanceof Plan.Join
        ? 0
        : own + plan.inputs().stream().mapToDouble(this::work).sum();
  }

  private static boolean covers(BitSet all, BitSet some) {
    for (int node = some.nextSetBit(0); node >= 0; node = some.nextSetBit(node + 1)) {
      if (!all.get(node)) {
        return false;
      }
    }
    return true;
  }

  static BitSet union(BitSet first, BitSet second) {
    BitSet both = (BitSet) first.clone();
    both.or(second);
    return both;
  }
}
