package dev.sheaf.planner.order;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Joins that may be done in any order, taken apart into their inputs and conditions. The columns
/// of all the inputs are numbered in one sequence.
///
/// An input that is outer, semi, anti or mark joined is *attached*: its join commutes with the
/// others, but it must be joined by itself, to rows that have all that its condition reads.
final class JoinRegion {
  private final UnaryOperator<Plan> optimizer;
  private final List<Input> inputs = new ArrayList<>();
  private final List<Expression> conjuncts = new ArrayList<>();
  private final List<Expression> outputs;
  private int width;

  /// @param start the number of its first column. A mark comes after its last
  record Input(Plan plan, int start, @Nullable Attachment attachment) {}

  /// @param kind as it is with the input on the right
  /// @param anchor a column number that belongs to an input on the left
  record Attachment(JoinKind kind, List<Expression> conjuncts, int anchor) {}

  /// @param optimizer is applied to each input
  JoinRegion(Plan.Join root, UnaryOperator<Plan> optimizer) {
    this.optimizer = optimizer;
    this.outputs = isMovable(root) ? add(root) : attach(root, input -> leaf(input, null));
  }

  List<Input> inputs() {
    return inputs;
  }

  /// What the rows must pass, besides the conditions of attachments.
  List<Expression> conjuncts() {
    return conjuncts;
  }

  /// The root's columns.
  List<Expression> outputs() {
    return outputs;
  }

  int width() {
    return width;
  }

  /// Returns the numbers that the plan's columns get.
  private List<Expression> add(Plan plan) {
    if (!leadsToJoin(plan)) {
      return leaf(plan, null);
    }
    if (plan instanceof Plan.Join join) {
      if (join.kind() != JoinKind.INNER) {
        return attach(join, this::add);
      }
      List<Expression> pair = new ArrayList<>(add(join.left()));
      pair.addAll(add(join.right()));
      conjuncts.addAll(inline(new JoinLayout(join).conjuncts(), pair));
      return pair;
    }
    List<Expression> below = add(plan.inputs().getFirst());
    if (plan instanceof Plan.Project project) {
      return inline(project.expressions(), below);
    }
    conjuncts.addAll(inline(Expressions.conjuncts(((Plan.Filter) plan).condition()), below));
    return below;
  }

  private List<Expression> attach(Plan.Join join, Function<Plan, List<Expression>> addKept) {
    Side kept =
        join.kind() == JoinKind.RIGHT || !join.kind().outputsLeft() ? Side.RIGHT : Side.LEFT;
    int anchor = width;
    List<Expression> ofKept = addKept.apply(kept.of(join));
    JoinKind kind = join.kind();
    List<Expression> condition = new ArrayList<>();
    List<Expression> ofOther =
        leaf(
            kept.other().of(join),
            new Attachment(
                kept == Side.LEFT ? kind : JoinLayout.mirrored(kind).orElseThrow(),
                condition,
                anchor));
    List<Expression> pair = new ArrayList<>(kept == Side.LEFT ? ofKept : ofOther);
    pair.addAll(kept == Side.LEFT ? ofOther : ofKept);
    JoinLayout layout = new JoinLayout(join);
    condition.addAll(inline(layout.conjuncts(), pair));
    List<Expression> columns = new ArrayList<>();
    for (Side side : Side.values()) {
      columns.addAll(side.isOutput(kind) ? (side == kept ? ofKept : ofOther) : List.of());
    }
    if (kind.marks()) {
      columns.add(new Column(width - 1, DataType.BOOLEAN));
    }
    return columns;
  }

  private List<Expression> leaf(Plan plan, @Nullable Attachment attachment) {
    List<Expression> columns = Columns.of(plan);
    int start = width;
    columns.replaceAll(column -> Columns.shift(column, start));
    inputs.add(new Input(optimizer.apply(plan), start, attachment));
    width += columns.size() + 1;
    return columns;
  }

  private static boolean leadsToJoin(Plan plan) {
    return switch (plan) {
      case Plan.Join join -> isMovable(join);
      case Plan.Project project ->
          Columns.areBare(project.expressions()) && leadsToJoin(project.input());
      case Plan.Filter(Plan input, Expression condition) ->
          leadsToJoin(input) && condition.isDeterministic() && !Hazards.parsesText(condition);
      default -> false;
    };
  }

  /// A SINGLE join fails for rows that another join might have dropped.
  private static boolean isMovable(Plan.Join join) {
    return join.kind() != JoinKind.FULL
        && join.kind() != JoinKind.SINGLE
        && join.condition().isDeterministic()
        && (join.kind() == JoinKind.INNER || !Hazards.parsesText(join.condition()));
  }

  private static List<Expression> inline(List<Expression> expressions, List<Expression> sources) {
    return expressions.stream().map(each -> Columns.inline(each, sources)).toList();
  }
}
