package dev.sheaf.planner.optimize;

import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.logic.Conditions;
import dev.sheaf.planner.logic.Facts;
import dev.sheaf.planner.logic.Guarantees;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.JoinLayout;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import dev.sheaf.planner.session.Rewrite;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/// Shares out a join's condition, and that of a filter above it, among the join and its inputs. The
/// filter may show that a simpler kind of join will do.
final class PushIntoJoin {
  private final boolean infers;
  private final boolean simplifies;
  private final Facts facts = new Facts();

  /// Filters a plan by some conjuncts.
  interface Pusher {
    Plan push(Plan plan, List<Expression> conjuncts);
  }

  PushIntoJoin(Settings settings) {
    this.infers = settings.isOn(Rewrite.PREDICATE_INFERENCE);
    this.simplifies = settings.isOn(Rewrite.JOIN_SIMPLIFICATION);
  }

  Plan push(Plan.Join join, List<Expression> conjuncts, Pusher pusher) {
    JoinLayout layout = new JoinLayout(join);
    if (simplifies && join.kind() != JoinKind.INNER) {
      Optional<Plan> simpler =
          join.kind().marks()
              ? withoutMark(join, layout, conjuncts)
              : withoutPadding(join, layout, conjuncts);
      if (simpler.isPresent()) {
        return pusher.push(simpler.get(), conjuncts);
      }
    }
    return new Sharing(join, layout).share(conjuncts, pusher);
  }

  /// A semi or anti join, where the filter passes only one value of the mark.
  private static Optional<Plan> withoutMark(
      Plan.Join join, JoinLayout layout, List<Expression> conjuncts) {
    Expression mark = new Column(layout.mark(), DataType.BOOLEAN);
    boolean isSemi = conjuncts.contains(mark);
    if (!isSemi && join.kind() == JoinKind.IN_MARK) {
      JoinKey key = join.keys().getFirst();
      return Guarantees.isNeverNull(join.left(), key.left())
              && Guarantees.isNeverNull(join.right(), key.right())
          ? Optional.of(join.withKind(JoinKind.LEFT_MARK))
          : Optional.empty();
    }
    if (!isSemi && !conjuncts.contains(new Not(mark))) {
      return Optional.empty();
    }
    JoinKind kind = isSemi ? JoinKind.LEFT_SEMI : JoinKind.LEFT_ANTI;
    Plan filtered =
        join.withKind(join.kind().outputsLeft() ? kind : JoinLayout.mirrored(kind).orElseThrow());
    List<Expression> columns = Columns.of(filtered);
    columns.add(isSemi ? Literal.TRUE : Literal.FALSE);
    return Optional.of(new Plan.Project(filtered, columns));
  }

  /// A join that makes up fewer rows of NULLs, where the filter would drop those or none can arise.
  private static Optional<Plan> withoutPadding(
      Plan.Join join, JoinLayout layout, List<Expression> conjuncts) {
    JoinKind kind = join.kind();
    if (kind == JoinKind.SINGLE) {
      return Guarantees.matchesAtMostOne(join, Side.RIGHT)
          ? Optional.of(join.withKind(JoinKind.LEFT))
          : Optional.empty();
    }
    for (Side side : Side.values()) {
      if (!side.isPadded(kind)) {
        continue;
      }
      BitSet nulls = layout.positions(side);
      if (conjuncts.stream().anyMatch(conjunct -> Conditions.rejectsNulls(conjunct, nulls))
          || (layout.conjuncts().isEmpty() && Guarantees.hasOneRow(side.of(join)))) {
        JoinKind keepsSide = side == Side.LEFT ? JoinKind.LEFT : JoinKind.RIGHT;
        return Optional.of(join.withKind(kind == JoinKind.FULL ? keepsSide : JoinKind.INNER));
      }
    }
    return Optional.empty();
  }

  /// The conjuncts of one join, by where they go. All but `above` are numbered within a pair.
  private final class Sharing {
    private final Plan.Join join;
    private final JoinKind kind;
    private final JoinLayout layout;
    private final List<Expression> above = new ArrayList<>();
    private final Set<Expression> condition = new LinkedHashSet<>();
    private final Set<Expression> left = new LinkedHashSet<>();
    private final Set<Expression> right = new LinkedHashSet<>();

    Sharing(Plan.Join join, JoinLayout layout) {
      this.join = join;
      this.kind = join.kind();
      this.layout = layout;
    }

    Plan share(List<Expression> filter, Pusher pusher) {
      layout.conjuncts().forEach(this::placeCondition);
      filter.forEach(this::placeFilter);
      if (infers) {
        infer();
      }
      Plan newLeft = pusher.push(join.left(), List.copyOf(left));
      Plan newRight =
          pusher.push(
              join.right(),
              right.stream().map(each -> Columns.shift(each, -layout.start(Side.RIGHT))).toList());
      return Plans.filter(
          kind == JoinKind.IN_MARK
              ? join.withInputs(newLeft, newRight)
              : new Plan.Join(kind, newLeft, newRight, Expressions.and(List.copyOf(condition))),
          above);
    }

    private void placeCondition(Expression conjunct) {
      if (!conjunct.isDeterministic()) {
        condition.add(conjunct);
      } else if (!pushTo(side -> !side.matters(kind), conjunct)) {
        (kind == JoinKind.INNER && mustWait(conjunct) ? above : condition).add(conjunct);
      }
    }

    private void placeFilter(Expression conjunct) {
      if (!conjunct.isDeterministic() || (kind.marks() && conjunct.columns().get(layout.mark()))) {
        above.add(conjunct);
      } else if (kind == JoinKind.INNER) {
        placeCondition(conjunct);
      } else if (!pushTo(
          side -> side.isOutput(kind) && !side.isPadded(kind),
          Columns.shift(conjunct, layout.outputStart()))) {
        above.add(conjunct);
      }
    }

    /// Whether an open side took the whole conjunct. If not, they get what it implies for them.
    private boolean pushTo(Predicate<Side> isOpen, Expression conjunct) {
      BitSet columns = conjunct.columns();
      for (Side side : Side.values()) {
        if (!isOpen.test(side)) {
          continue;
        }
        if (layout.areWithin(columns, side)) {
          if (!mustWait(conjunct)) {
            of(side).add(conjunct);
            return true;
          }
          Hazards.tolerant(conjunct).ifPresent(of(side)::add);
        } else if (infers && conjunct instanceof Expression.Or or) {
          Conditions.impliedBy(or, read -> layout.areWithin(read, side))
              .map(SimplifyConditions::simplify)
              .ifPresent(implied -> of(side).addAll(Expressions.conjuncts(implied)));
        }
      }
      return false;
    }

    /// Whether a conjunct may see only rows that the join passes. What may be a key cannot wait.
    private static boolean mustWait(Expression conjunct) {
      return Hazards.parsesText(conjunct)
          && !(conjunct instanceof Comparison(ComparisonOperator operator, var first, var second)
              && operator == ComparisonOperator.EQUAL
              && !first.columns().isEmpty()
              && !second.columns().isEmpty());
    }

    private void infer() {
      List<Expression> known = new ArrayList<>(condition);
      for (Side side : Side.values()) {
        known.addAll(of(side));
        known.addAll(facts.of(join, layout, side));
      }
      for (Expression test : Facts.infer(known)) {
        Side side = layout.sideOf(test.columns().nextSetBit(0));
        if (!side.matters(kind)) {
          of(side).add(test);
        }
      }
    }

    private Set<Expression> of(Side side) {
      return side == Side.LEFT ? left : right;
    }
  }
}
