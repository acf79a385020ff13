package dev.sheaf.planner.optimize;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.logic.Conditions;
import dev.sheaf.planner.logic.Hazards;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// Moves each conjunct of a filter or a join's condition as near to the scans as it can go.
final class PushDownPredicates {
  /// A conjunct grows as computed columns are written into it, at worst doubling each time.
  private static final int LARGEST_GROWN_CONJUNCT = 100;

  private final ConstantFolder constants;
  private final PushIntoJoin joins;

  /// By the id of each shared table whose readers are being visited, the rows that each wants.
  private final Map<Integer, List<Expression>> wanted = new HashMap<>();

  PushDownPredicates(Settings settings, ConstantFolder constants) {
    this.constants = constants;
    this.joins = new PushIntoJoin(settings);
  }

  Plan apply(Plan plan) {
    return push(plan, List.of());
  }

  private Plan push(Plan plan, List<Expression> conjuncts) {
    return switch (plan) {
      case Plan.Filter(Plan input, Expression condition) ->
          push(
              input,
              Stream.concat(Expressions.conjuncts(condition).stream(), conjuncts.stream())
                  .toList());
      case Plan.Join join -> joins.push(join, conjuncts, this::push);
      case Plan.With with -> intoShared(with, conjuncts);
      case Plan.SharedScan scan -> {
        wanted.getOrDefault(scan.id(), new ArrayList<>()).add(Expressions.and(conjuncts));
        yield filter(plan, conjuncts);
      }
      case Plan _ when conjuncts.isEmpty() -> Plans.mapInputs(plan, this::apply);
      case Plan.Sort sort -> sort.withInput(push(sort.input(), conjuncts));
      case Plan.Union union -> Plans.mapInputs(union, input -> push(input, conjuncts));
      case Plan.Project project ->
          through(project, conjuncts, conjunct -> inline(conjunct, project.expressions()));
      case Plan.Aggregate aggregate when !aggregate.keys().isEmpty() -> {
        List<Expression> keys = aggregate.keyColumns();
        yield through(aggregate, conjuncts, conjunct -> inline(conjunct, keys));
      }
      case Plan.Window window ->
          through(
              window,
              conjuncts,
              conjunct ->
                  Optional.of(conjunct)
                      .filter(it -> it.columns().stream().allMatch(window.partition()::contains)));
      case Plan.Unnest _, Plan.AsOfJoin _ -> {
        int width = plan.inputs().getFirst().types().size();
        yield through(
            plan,
            conjuncts,
            conjunct ->
                Optional.of(conjunct)
                    .filter(it -> it.columns().length() <= width && !Hazards.parsesText(it)));
      }
      case Plan.Expand expand -> throughExpand(expand, conjuncts);
      case Plan.Aggregate _,
          Plan.Limit _,
          Plan.TopN _,
          Plan.Recursion _,
          Plan.Apply _,
          Plan.Phase _,
          Plan.Leaf _ ->
          filter(Plans.mapInputs(plan, this::apply), conjuncts);
    };
  }

  /// @param onInput says a conjunct of the operator's first input, if it can
  private Plan through(
      Plan plan, List<Expression> conjuncts, Function<Expression, Optional<Expression>> onInput) {
    List<Expression> above = new ArrayList<>();
    List<Expression> below = new ArrayList<>();
    for (Expression conjunct : conjuncts) {
      // A conjunct that may fail must not see the rows that an earlier one guards it from.
      onInput
          .apply(conjunct)
          .filter(it -> above.isEmpty() ? it.isDeterministic() : Hazards.isHarmless(it))
          .ifPresentOrElse(
              it -> below.addAll(Expressions.conjuncts(it)), () -> above.add(conjunct));
    }
    List<Plan> inputs = new ArrayList<>();
    plan.inputs().forEach(input -> inputs.add(push(input, inputs.isEmpty() ? below : List.of())));
    return filter(plan.withInputs(inputs), above);
  }

  /// Drops the grouping sets that no row of can pass, and pushes what means the same in the rest.
  private Plan throughExpand(Plan.Expand expand, List<Expression> conjuncts) {
    List<List<Expression>> sets =
        expand.projections().stream()
            .filter(set -> conjuncts.stream().noneMatch(conjunct -> isNeverTrue(conjunct, set)))
            .toList();
    if (sets.isEmpty()) {
      return Plans.noRows(expand.types());
    }
    return through(
        new Plan.Expand(expand.input(), sets),
        conjuncts,
        conjunct -> {
          Optional<Expression> first = inline(conjunct, sets.getFirst());
          return first.filter(
              _ -> sets.stream().allMatch(set -> inline(conjunct, set).equals(first)));
        });
  }

  private boolean isNeverTrue(Expression conjunct, List<Expression> sources) {
    return inline(conjunct, sources).orElse(null) instanceof Literal literal
        && !literal.equals(Literal.TRUE);
  }

  /// A shared table need only hold the rows that one of its readers wants.
  private Plan intoShared(Plan.With with, List<Expression> conjuncts) {
    List<Expression> readers = new ArrayList<>();
    wanted.put(with.id(), readers);
    Plan right = push(with.right(), conjuncts);
    wanted.remove(with.id());
    List<Expression> needed =
        Conditions.impliedBy(new Expression.Or(readers), _ -> true)
            .map(SimplifyConditions::simplify)
            .map(Expressions::conjuncts)
            .orElse(List.of());
    return with.withInputs(push(with.left(), needed), right);
  }

  private Optional<Expression> inline(Expression conjunct, List<Expression> sources) {
    BitSet columns = conjunct.columns();
    if (columns.length() > sources.size()) {
      return Optional.empty();
    }
    Expression moved = Columns.inline(conjunct, sources);
    if (columns.stream().allMatch(column -> sources.get(column) instanceof Column)) {
      return Optional.of(moved);
    }
    int[] nodes = {0};
    if (moved.anyMatch(_ -> ++nodes[0] > LARGEST_GROWN_CONJUNCT)) {
      return Optional.empty();
    }
    try {
      return Optional.of(SimplifyConditions.simplify(constants.fold(moved)));
    } catch (SheafException _) {
      return Optional.empty(); // It is an error only if a row gets as far as the conjunct.
    }
  }

  private static Plan filter(Plan input, List<Expression> conjuncts) {
    return Plans.filter(input, conjuncts.size() > 1 ? new LinkedHashSet<>(conjuncts) : conjuncts);
  }
}
