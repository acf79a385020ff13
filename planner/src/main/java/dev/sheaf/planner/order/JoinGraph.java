package dev.sheaf.planner.order;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.planner.estimate.ColumnEstimate;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.estimate.Selectivity;
import dev.sheaf.planner.logic.EqualColumns;
import dev.sheaf.planner.order.JoinRegion.Attachment;
import dev.sheaf.planner.order.JoinRegion.Input;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A region's inputs as nodes, and its conditions as edges. Nodes are in an order that owes nothing
/// to the query's, so neither does the choice between plans that cost the same.
final class JoinGraph {
  private final List<Node> nodes = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final List<ColumnEstimate> columns;
  private final int[] nodeOfColumn;

  /// @param required the nodes that it is attached to, if it is
  record Node(
      Plan plan, int start, double rows, @Nullable Attachment attachment, BitSet required) {}

  sealed interface Edge {
    BitSet nodes();
  }

  /// Columns that are all equal, one for each node, in order. Any two can be a join's key.
  record Key(BitSet nodes, List<Column> members) implements Edge {}

  /// A condition that applies once all its nodes have been joined.
  record Test(BitSet nodes, Expression condition, double selectivity) implements Edge {}

  JoinGraph(JoinRegion region, Estimator estimator) {
    List<Input> inputs = sorted(region.inputs(), estimator);
    columns = new ArrayList<>(Collections.nCopies(region.width(), ColumnEstimate.ofFew(2)));
    nodeOfColumn = new int[region.width()];
    for (int node = 0; node < inputs.size(); node++) {
      Input input = inputs.get(node);
      List<ColumnEstimate> own = estimator.of(input.plan()).columns();
      Arrays.fill(nodeOfColumn, input.start(), input.start() + own.size() + 1, node);
      Collections.copy(columns.subList(input.start(), input.start() + own.size()), own);
    }
    List<List<Expression>> filters = new ArrayList<>();
    for (Input input : inputs) {
      filters.add(new ArrayList<>());
      nodes.add(new Node(input.plan(), input.start(), 0, input.attachment(), required(input)));
    }
    addEdges(region, filters);
    for (int index = 0; index < nodes.size(); index++) {
      Node node = nodes.get(index);
      Plan plan =
          Plans.filter(
              node.plan(),
              filters.get(index).stream().map(each -> Columns.shift(each, -node.start())).toList());
      nodes.set(
          index,
          new Node(plan, node.start(), estimator.rows(plan), node.attachment(), node.required()));
    }
  }

  List<Node> nodes() {
    return nodes;
  }

  List<Edge> edges() {
    return edges;
  }

  /// By column number.
  List<ColumnEstimate> columns() {
    return columns;
  }

  int nodeOf(int column) {
    return nodeOfColumn[column];
  }

  /// For each node, those that it is worth trying to join it with.
  List<BitSet> neighbours() {
    List<BitSet> neighbours = new ArrayList<>();
    nodes.forEach(_ -> neighbours.add(new BitSet()));
    Consumer<BitSet> link = group -> group.stream().forEach(at -> neighbours.get(at).or(group));
    edges.forEach(edge -> link.accept(edge.nodes()));
    for (int node = 0; node < nodes.size(); node++) {
      BitSet group = (BitSet) nodes.get(node).required().clone();
      group.set(node);
      link.accept(group);
    }
    return neighbours;
  }

  /// @param filters takes, by node, the conditions that need no other node
  private void addEdges(JoinRegion region, List<List<Expression>> filters) {
    List<Expression> equalities = new ArrayList<>();
    List<Edge> tests = new ArrayList<>();
    for (Expression conjunct : region.conjuncts()) {
      BitSet read = nodesOf(conjunct.columns());
      if (read.isEmpty()) {
        read.set(nodeOf(0));
      }
      BitSet required = new BitSet();
      read.stream().forEach(node -> required.or(nodes.get(node).required()));
      read.or(required);
      if (read.cardinality() == 1) {
        filters.get(read.nextSetBit(0)).add(conjunct);
      } else if (required.isEmpty()
          && EqualColumns.isEquality(conjunct)
          && ((Comparison) conjunct).operator() == ComparisonOperator.EQUAL) {
        equalities.add(conjunct);
      } else {
        tests.add(new Test(read, conjunct, Selectivity.of(conjunct, columns)));
      }
    }
    Comparator<Column> order =
        Comparator.comparingInt((Column column) -> nodeOf(column.index()))
            .thenComparingInt(Column::index);
    new EqualColumns(equalities)
        .classes().stream()
            .map(members -> members.stream().sorted(order).toList())
            .sorted(Comparator.comparing(List::getFirst, order))
            .forEach(members -> edges.add(key(members, filters)));
    edges.addAll(tests);
  }

  private Key key(List<Column> equal, List<List<Expression>> filters) {
    Key key = new Key(new BitSet(), new ArrayList<>());
    for (Column column : equal) {
      int node = nodeOf(column.index());
      if (key.nodes().get(node)) {
        filters
            .get(node)
            .add(new Comparison(ComparisonOperator.EQUAL, key.members().getLast(), column));
      } else {
        key.nodes().set(node);
        key.members().add(column);
      }
    }
    return key;
  }

  private BitSet required(Input input) {
    Attachment attachment = input.attachment();
    if (attachment == null) {
      return new BitSet();
    }
    BitSet required = nodesOf(Columns.readBy(attachment.conjuncts()));
    required.clear(nodeOf(input.start()));
    if (required.isEmpty()) {
      required.set(nodeOf(attachment.anchor()));
    }
    return required;
  }

  private BitSet nodesOf(BitSet columnNumbers) {
    BitSet owners = new BitSet();
    columnNumbers.stream().forEach(column -> owners.set(nodeOf(column)));
    return owners;
  }

  /// The largest first.
  private static List<Input> sorted(List<Input> inputs, Estimator estimator) {
    Map<Integer, String> names = new HashMap<>();
    return inputs.stream()
        .sorted(
            Comparator.comparingDouble((Input input) -> -estimator.rows(input.plan()))
                .thenComparing(it -> names.computeIfAbsent(it.start(), _ -> name(it.plan()))))
        .toList();
  }

  private static String name(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.table().qualifiedName()
            + scan.outputs().stream().map(ScanOutput::columnId).toList()
            + scan.filters().stream().map(filter -> filter.domain().hashCode()).toList()
        : plan.inputs().stream().map(JoinGraph::name).collect(Collectors.joining());
  }
}
