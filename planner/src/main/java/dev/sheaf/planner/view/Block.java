package dev.sheaf.planner.view;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.logic.Lineage;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Some filters, projections and inner joins, in a form that does not depend on their order.
///
/// A column's index says which leaf it is of, and which of that leaf's: by its id in a scan, and
/// elsewhere by its position.
///
/// @param leaves the scans and other operators below. [#VACANT] stands for none
record Block(List<Plan> leaves, List<Expression> conditions, List<Expression> outputs) {
  static final Plan VACANT = Plan.Values.ONE_EMPTY_ROW;
  private static final int MOST_LEAVES = 64;

  /// An expression can double with each projection that is written into it.
  private static final int LARGEST_GROWN = 500;

  static Block of(Plan plan) {
    Block block = new Block(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    List<Expression> outputs = block.add(plan);
    if (outputs == null) {
      block = new Block(new ArrayList<>(), List.of(), List.of());
      outputs = block.addLeaf(plan);
    }
    return block.with(outputs);
  }

  /// Whether a block reaches through this operator.
  static boolean isInside(Plan plan) {
    return switch (plan) {
      case Plan.Filter filter -> filter.condition().isDeterministic();
      case Plan.Project project ->
          project.expressions().stream().allMatch(Expression::isDeterministic);
      case Plan.Join join ->
          join.kind() == JoinKind.INNER
              && join.keys().isEmpty()
              && join.condition().isDeterministic();
      default -> false;
    };
  }

  static int index(int leaf, int key) {
    return key * MOST_LEAVES + leaf;
  }

  static int leafOf(int index) {
    return index % MOST_LEAVES;
  }

  static int keyOf(int index) {
    return index / MOST_LEAVES;
  }

  Block with(List<Expression> others) {
    return new Block(leaves, conditions, others);
  }

  /// The columns that its conditions and outputs read.
  BitSet read() {
    BitSet read = Columns.readBy(conditions);
    read.or(Columns.readBy(outputs));
    return read;
  }

  /// @param places for each leaf, where it is to stand
  Block reordered(int[] places) {
    if (IntStream.range(0, places.length).allMatch(leaf -> places[leaf] == leaf)) {
      return this;
    }
    Plan[] moved = new Plan[places.length];
    for (int leaf = 0; leaf < places.length; leaf++) {
      moved[places[leaf]] = leaves.get(leaf);
    }
    UnaryOperator<Expression> move =
        each -> Columns.move(each, at -> index(places[leafOf(at)], keyOf(at)));
    return new Block(
        List.of(moved),
        conditions.stream().map(move).toList(),
        outputs.stream().map(move).toList());
  }

  /// Its first leaves alone, with the conditions that read only them, and no outputs.
  Block first(int count) {
    return new Block(
        leaves.subList(0, count),
        conditions.stream()
            .filter(each -> each.columns().stream().allMatch(at -> leafOf(at) < count))
            .toList(),
        List.of());
  }

  /// With another in the place of each scan in its first leaves.
  Block withScans(int count, UnaryOperator<Plan.Scan> replacement) {
    List<Plan> others = new ArrayList<>(leaves);
    others
        .subList(0, count)
        .replaceAll(
            leaf ->
                Plans.rewrite(
                    leaf, node -> node instanceof Plan.Scan scan ? replacement.apply(scan) : node));
    return new Block(others, conditions, outputs);
  }

  /// One filter over cross joins, which the optimizer takes apart again.
  Plan toPlan() {
    Map<Integer, Integer> positions = new HashMap<>();
    Plan joined = VACANT;
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      Plan rows = leaves.get(leaf);
      for (int at = 0, width = rows.types().size(); at < width; at++) {
        positions.put(index(leaf, keyAt(rows, at)), positions.size());
      }
      if (!Plans.isSame(rows, VACANT)) {
        joined =
            Plans.isSame(joined, VACANT)
                ? rows
                : new Plan.Join(JoinKind.INNER, joined, rows, Expression.Literal.TRUE);
      }
    }
    UnaryOperator<Expression> place =
        each -> Columns.move(each, at -> requireNonNull(positions.get(at)));
    return Plans.project(
        Plans.filter(joined, conditions.stream().map(place).toList()),
        outputs.stream().map(place).toList());
  }

  String sql(Expression expression) {
    return expression.toSql(
        at ->
            leaves.get(leafOf(at)) instanceof Plan.Scan scan
                ? scan.table().definition().column(keyOf(at)).name()
                : nameOf(leaves.get(leafOf(at)), keyOf(at)).orElse("column " + (keyOf(at) + 1)));
  }

  private static Optional<String> nameOf(Plan plan, int position) {
    return switch (plan) {
      case Plan.Scan scan ->
          Optional.of(scan.table().definition().column(keyAt(scan, position)).name());
      case Plan.Join join -> {
        int left = join.kind().outputsLeft() ? join.left().types().size() : 0;
        yield position < left
            ? nameOf(join.left(), position)
            : join.kind().outputsRight() ? nameOf(join.right(), position - left) : Optional.empty();
      }
      case Plan.Unary unary when Lineage.below(plan, position) != Lineage.NONE ->
          nameOf(unary.input(), Lineage.below(plan, position));
      default -> Optional.empty();
    };
  }

  /// Returns the plan's columns, or null if it is too large to take apart.
  private @Nullable List<Expression> add(Plan plan) {
    if (!isInside(plan)) {
      return leaves.size() < MOST_LEAVES ? addLeaf(plan) : null;
    }
    List<Expression> columns = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      List<Expression> more = add(input);
      if (more == null) {
        return null;
      }
      columns.addAll(more);
    }
    if (plan instanceof Plan.Project project) {
      return inlined(project.expressions(), columns);
    }
    Expression condition =
        plan instanceof Plan.Join join ? join.condition() : ((Plan.Filter) plan).condition();
    List<Expression> conjuncts = inlined(Expressions.conjuncts(condition), columns);
    if (conjuncts == null) {
      return null;
    }
    conditions.addAll(conjuncts);
    return columns;
  }

  private List<Expression> addLeaf(Plan leaf) {
    List<DataType> types = leaf.types();
    List<Expression> columns = new ArrayList<>(types.size());
    for (int at = 0; at < types.size(); at++) {
      columns.add(new Expression.Column(index(leaves.size(), keyAt(leaf, at)), types.get(at)));
    }
    leaves.add(leaf);
    return columns;
  }

  private static int keyAt(Plan leaf, int position) {
    return leaf instanceof Plan.Scan scan ? scan.outputs().get(position).columnId() : position;
  }

  private static @Nullable List<Expression> inlined(
      List<Expression> expressions, List<Expression> sources) {
    boolean mayGrow = !Columns.areBare(sources);
    List<Expression> all = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      all.add(Columns.inline(expression, sources));
      int[] nodes = {0};
      if (mayGrow && all.getLast().anyMatch(_ -> ++nodes[0] > LARGEST_GROWN)) {
        return null;
      }
    }
    return all;
  }
}
