package dev.sheaf.planner.logic;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Finds the equalities of columns, and the tests of one column, that all a plan's rows pass.
public final class Facts {
  private final IdentityHashMap<Plan, List<Expression>> known = new IdentityHashMap<>();

  /// The tests of other columns that follow from some conditions, and are not among them.
  public static Set<Expression> infer(List<Expression> conditions) {
    EqualColumns equal = new EqualColumns(conditions);
    Set<Expression> inferred = new LinkedHashSet<>();
    Set<Expression> seen = new HashSet<>();
    for (Expression condition : conditions) {
      Column subject = subject(condition);
      if (subject == null || equal.classOf(subject).size() == 1) {
        continue;
      }
      // Any other function might tell equal values apart: by their types, or as 0.0 from -0.0.
      boolean fitsAll = Conditions.comparesWithConstants(condition);
      List<Column> targets =
          equal.classOf(subject).stream()
              .filter(
                  each ->
                      fitsAll
                          || (each.type().equals(subject.type()) && !each.type().isFloatingPoint()))
              .toList();
      if (!targets.isEmpty() && seen.add(condition.replaceColumns(_ -> targets.getFirst()))) {
        targets.forEach(target -> inferred.add(condition.replaceColumns(_ -> target)));
      }
    }
    if (!inferred.isEmpty()) {
      conditions.forEach(inferred::remove);
    }
    return inferred;
  }

  public List<Expression> of(Plan plan) {
    List<Expression> facts = known.get(plan);
    if (facts == null) {
      facts = find(plan);
      known.put(plan, facts);
    }
    return facts;
  }

  /// What is true of one input of a join, numbered within a pair of rows.
  public List<Expression> of(Plan.Join join, JoinLayout layout, Side side) {
    return of(side.of(join)).stream().map(fact -> Columns.shift(fact, layout.start(side))).toList();
  }

  private List<Expression> find(Plan plan) {
    return switch (plan) {
      case Plan.Filter(Plan input, Expression condition) ->
          with(of(input), Expressions.conjuncts(condition));
      case Plan.Project(Plan input, List<Expression> expressions) ->
          renumber(of(input), expressions);
      case Plan.Aggregate aggregate -> renumber(of(aggregate.input()), aggregate.keyColumns());
      case Plan.Join join -> ofJoin(join);
      case Plan.Sort _, Plan.TopN _, Plan.Limit _, Plan.Window _, Plan.Unnest _, Plan.AsOfJoin _ ->
          of(plan.inputs().getFirst());
      case Plan.With with -> of(with.right());
      case Plan.Leaf _, Plan.Phase _, Plan.Union _, Plan.Expand _, Plan.Recursion _, Plan.Apply _ ->
          List.of();
    };
  }

  private List<Expression> ofJoin(Plan.Join join) {
    JoinKind kind = join.kind();
    if (!kind.outputsLeft() || !kind.outputsRight()) {
      return of(kind.outputsLeft() ? join.left() : join.right());
    }
    JoinLayout layout = new JoinLayout(join);
    List<Expression> facts = new ArrayList<>();
    for (Side side : Side.values()) {
      if (!side.isPadded(kind)) {
        facts.addAll(of(join, layout, side));
      }
    }
    return kind == JoinKind.INNER ? with(facts, layout.conjuncts()) : facts;
  }

  private static List<Expression> with(List<Expression> facts, List<Expression> conditions) {
    List<Expression> more = new ArrayList<>(facts);
    for (Expression condition : conditions) {
      if (EqualColumns.isEquality(condition) || subject(condition) != null) {
        more.add(condition);
      }
    }
    return more;
  }

  private static List<Expression> renumber(List<Expression> facts, List<Expression> outputs) {
    if (facts.isEmpty()) {
      return facts;
    }
    Map<Integer, Expression> moved = new HashMap<>();
    for (int position = 0; position < outputs.size(); position++) {
      if (outputs.get(position) instanceof Column column) {
        moved.putIfAbsent(column.index(), new Column(position, column.type()));
      }
    }
    return facts.stream()
        .filter(fact -> fact.columns().stream().allMatch(moved::containsKey))
        .map(fact -> fact.replaceColumns(column -> requireNonNull(moved.get(column.index()))))
        .toList();
  }

  /// The one column that a harmless condition reads.
  private static @Nullable Column subject(Expression condition) {
    Column[] found = new Column[1];
    boolean readsSeveral =
        condition.anyMatch(
            node -> {
              if (node instanceof Column column) {
                found[0] = found[0] == null ? column : found[0];
                return found[0].index() != column.index();
              }
              return false;
            });
    return readsSeveral || !Hazards.isHarmless(condition) ? null : found[0];
  }
}
