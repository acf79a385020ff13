package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A query's plan as it grows. It puts bound expressions onto the plan's columns, and adds the
/// operators that their [Deferred] parts need. Columns are only ever appended, until grouping
/// starts a new stage.
final class Stage {
  private final Expansion expansion;
  private final Deferred deferred;
  private final boolean grouped;
  private final List<DataType> types;

  /// The keys, and the parts that have been computed.
  private final Map<Expression, Expression> known;

  private final Map<List<Expression>, Column> guardedSubqueries = new HashMap<>();
  private Plan plan;

  /// What must hold for a row to reach a branch of a CASE or an operand of COALESCE.
  private record Guard(@Nullable Guard before, Expression condition) {}

  /// Starts with the rows that `deferred` has the scope of.
  Stage(Environment environment, Deferred deferred, Plan input) {
    this(environment.expansion(), deferred, input, deferred.input().types(), Map.of(), false);
  }

  private Stage(
      Expansion expansion,
      Deferred deferred,
      Plan plan,
      List<DataType> types,
      Map<Expression, Expression> known,
      boolean grouped) {
    this.expansion = expansion;
    this.deferred = deferred;
    this.plan = plan;
    this.types = new ArrayList<>(types);
    this.known = new HashMap<>(known);
    this.grouped = grouped;
  }

  /// The stage after grouping, where only the `known` expressions have values.
  Stage grouped(Plan groups, List<DataType> columns, Map<Expression, Expression> known) {
    return new Stage(expansion, deferred, groups, columns, known, true);
  }

  Plan plan() {
    return plan;
  }

  int width() {
    return types.size();
  }

  /// The rows so far, with only the columns of the input.
  Plan inputColumns() {
    int width = deferred.input().size();
    return types.size() == width ? plan : new Plan.Project(plan, Columns.between(0, width, types));
  }

  /// Conditions without subqueries come first, so that those run for as few rows as can be.
  void filter(Expression condition, Location location) {
    List<Expression> plain = new ArrayList<>();
    List<Expression> withSubqueries = new ArrayList<>();
    for (Expression part : Expressions.conjuncts(condition)) {
      boolean hasSubquery =
          deferred.hasSubqueries()
              && part.anyMatch(node -> deferred.part(node) instanceof SubqueryPart);
      (hasSubquery ? withSubqueries : plain).add(part);
    }
    if (!plain.isEmpty()) {
      withSubqueries.addFirst(Expressions.and(plain));
    }
    for (Expression part : withSubqueries) {
      Expression resolved = resolve(part, location);
      plan = new Plan.Filter(plan, resolved);
    }
  }

  /// The positions of expressions that have been resolved, which are appended if need be.
  List<Integer> positions(List<Expression> resolved) {
    int width = types.size();
    Map<Expression, Integer> added = new LinkedHashMap<>();
    List<Integer> positions = new ArrayList<>();
    for (Expression expression : resolved) {
      positions.add(
          expression instanceof Column column
              ? column.index()
              : added.computeIfAbsent(expression, _ -> width + added.size()));
    }
    if (!added.isEmpty()) {
      List<Expression> all = Columns.between(0, width, types);
      all.addAll(added.keySet());
      plan = new Plan.Project(plan, all);
      added.keySet().forEach(expression -> types.add(expression.type()));
    }
    return positions;
  }

  /// Continues with an operator over [#plan] that appends the values of these parts.
  void append(Plan operator, Collection<Column> parts) {
    plan = operator;
    parts.forEach(part -> known.put(part, appendColumn(part.type())));
  }

  List<Expression> resolve(List<Expression> expressions, Location location) {
    List<Expression> resolved = new ArrayList<>();
    expressions.forEach(expression -> resolved.add(resolve(expression, location)));
    return resolved;
  }

  /// The expression over the columns of [#plan], which may have grown for it.
  Expression resolve(Expression expression, Location location) {
    return !grouped && deferred.isEmpty() ? expression : resolve(expression, null, location);
  }

  private Expression resolve(Expression expression, @Nullable Guard guard, Location location) {
    if (expression instanceof Literal) {
      return expression;
    }
    Expression found = grouped || expression instanceof Column ? known.get(expression) : null;
    if (found != null) {
      return found;
    }
    return switch (expression) {
      case Column column -> column(column, guard, location);
      case Expression.Case choice when deferred.hasSubqueries() -> choice(choice, guard, location);
      case Expression.Coalesce coalesce when deferred.hasSubqueries() -> {
        List<Expression> operands = new ArrayList<>();
        Guard reached = guard;
        for (Expression operand : coalesce.operands()) {
          operands.add(resolve(operand, reached, location));
          reached = new Guard(reached, Expressions.isNull(operands.getLast()));
        }
        yield coalesce.withChildren(operands);
      }
      default -> expression.mapChildren(child -> resolve(child, guard, location));
    };
  }

  private Expression choice(Expression.Case choice, @Nullable Guard guard, Location location) {
    List<Expression> children = new ArrayList<>();
    Guard reached = guard;
    for (Expression.When branch : choice.branches()) {
      Expression condition = resolve(branch.condition(), reached, location);
      Expression holds =
          Expressions.compare(ComparisonOperator.NULL_SAFE_EQUAL, condition, Literal.TRUE);
      children.add(condition);
      children.add(resolve(branch.result(), new Guard(reached, holds), location));
      reached = new Guard(reached, Expressions.not(holds));
    }
    children.add(resolve(choice.otherwise(), reached, location));
    return choice.withChildren(children);
  }

  private Expression column(Column column, @Nullable Guard guard, Location location) {
    return switch (deferred.part(column)) {
      case null -> {
        if (!grouped) {
          yield column;
        }
        String name = deferred.input().nameOf(column);
        throw location.error(
            ErrorCode.INVALID_STATEMENT,
            "Column %s is neither grouped nor aggregated; add it to GROUP BY, or use any_value(%s)",
            name,
            name);
      }
      case Deferred.Named(Expression named) -> resolve(named, guard, location);
      case SubqueryPart subquery -> subquery(column, subquery, guard, location);
      case AggregatePart _, Deferred.GroupingMask _ ->
          throw location.error(
              ErrorCode.INVALID_STATEMENT, "An aggregate cannot be used in GROUP BY");
      case WindowPart _ ->
          throw location.error(
              ErrorCode.INVALID_STATEMENT,
              "A window function cannot be used in GROUP BY or HAVING; filter on one with QUALIFY");
    };
  }

  /// A row that does not reach a scalar subquery is paired with none of its rows, so that it cannot
  /// fail for having too many.
  private Expression subquery(
      Column part, SubqueryPart subquery, @Nullable Guard guard, Location location) {
    Expression reached = subquery.mayHaveTooManyRows() ? all(guard) : Literal.TRUE;
    boolean guarded = !reached.equals(Literal.TRUE) && reached.isDeterministic();
    Column result = guarded ? guardedSubqueries.get(List.of(part, reached)) : null;
    if (result != null) {
      return result;
    }
    List<Expression> operands = resolve(subquery.operands(), location);
    Plan right = correlate(subquery, location);
    Expression condition =
        guarded
            ? new Column(positions(List.of(reached)).getFirst(), DataType.BOOLEAN)
            : subquery.condition(operands, types.size());
    JoinKind kind = subquery.isScalar() ? JoinKind.SINGLE : JoinKind.LEFT_MARK;
    plan = new Plan.Apply(subquery.source().applyId(), kind, plan, right, condition);
    result = appendColumn(part.type());
    if (guarded) {
      guardedSubqueries.put(List.of(part, reached), result);
    } else {
      known.put(part, result);
    }
    return result;
  }

  /// The subquery's plan, reading what it has captured from where that now is.
  private Plan correlate(SubqueryPart subquery, Location location) {
    List<Expression> captured = List.copyOf(subquery.source().captured());
    List<Expression> resolved = resolve(captured, location);
    if (resolved.equals(captured)) {
      return subquery.query().plan();
    }
    Map<Expression, Expression> moved = new HashMap<>();
    int id = subquery.source().applyId();
    Iterator<Integer> positions = positions(resolved).iterator();
    for (Column column : subquery.source().captured()) {
      moved.put(
          new Expression.Outer(id, column.index(), column.type()),
          new Expression.Outer(id, positions.next(), column.type()));
    }
    UnaryOperator<Expression> move =
        node -> node instanceof Expression.Outer ? moved.getOrDefault(node, node) : node;
    return expansion.rewrite(
        subquery.query().plan(),
        operator -> Assembly.mapExpressions(operator, expression -> expression.rewrite(move)));
  }

  private static Expression all(@Nullable Guard last) {
    List<Expression> conditions = new ArrayList<>();
    for (Guard guard = last; guard != null; guard = guard.before()) {
      conditions.add(guard.condition());
    }
    return Expressions.and(conditions.reversed());
  }

  private Column appendColumn(DataType type) {
    types.add(type);
    return new Column(types.size() - 1, type);
  }
}
