package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Query;
import java.util.ArrayList;
import java.util.List;

/// Binds one query of WITH RECURSIVE, which need not be recursive.
final class RecursionBinder {
  /// Types that widen more often than this, as a product's decimal places do, never settle.
  private static final int MAX_WIDENINGS = 4;

  private final Environment environment;
  private final Query.NamedQuery named;

  /// The operands of the UNION, by whether they read the round before.
  private record Branches(List<Relation> anchors, List<Relation> steps) {}

  RecursionBinder(Environment environment, Query.NamedQuery named) {
    this.environment =
        environment.with(new CommonTable(named.name(), null, null, environment.commonTable()));
    this.named = named;
  }

  Relation bind() {
    Query query = named.query();
    Location location = named.name().location();
    if (!(query.body() instanceof Query.SetOperations(Query.Body first, List<Query.SetStep> steps))
        || steps.getLast().operator() != Query.SetOperator.UNION
        || query.sortsOrLimits()) {
      return new QueryBinder(environment).bind(query, location);
    }
    Environment inside = CommonTable.define(query.with(), environment.deeper(location));
    Query.SetStep union = steps.getLast();
    Relation anchor =
        new QueryBinder(inside)
            .body(new Query.SetOperations(first, steps.subList(0, steps.size() - 1)));
    int id = environment.expansion().newId();
    List<DataType> types = anchor.scope().types();
    for (int round = 0; round <= MAX_WIDENINGS; round++) {
      Scope scope = SetOperations.retyped(anchor.scope(), types);
      Relation before = new Relation(new Plan.SharedScan(id, types), scope);
      Branches branches = branches(inside, anchor, union, before);
      if (branches.steps().isEmpty()) {
        return SetOperations.combine(union, branches.anchors());
      }
      List<Relation> all = new ArrayList<>(List.of(before));
      all.addAll(branches.anchors());
      all.addAll(branches.steps());
      List<DataType> common = SetOperations.commonTypes(union, all);
      if (common.equals(types)) {
        Plan start = union(branches.anchors(), types);
        return new Relation(
            new Plan.Recursion(id, start, union(branches.steps(), types), !union.all()), scope);
      }
      types = widened(types, common);
    }
    throw location.error(
        ErrorCode.TYPE_MISMATCH,
        "The types of %s grow with every round; CAST the columns of its recursive part",
        named.name().text());
  }

  private Branches branches(
      Environment inside, Relation anchor, Query.SetStep union, Relation before) {
    // To what is inside it, the round is like an enclosing query that has no columns.
    Enclosing round = Enclosing.ofRows(inside, Scope.EMPTY);
    Relation rows =
        new Relation(before.plan(), before.scope().renamed(named.name(), named.columns()));
    QueryBinder binder =
        new QueryBinder(
            round.inside().with(new CommonTable(named.name(), rows, round, inside.commonTable())));
    Branches branches = new Branches(new ArrayList<>(List.of(anchor)), new ArrayList<>());
    for (Query.Body operand : union.operands()) {
      Relation branch = binder.body(operand);
      (reads(branch.plan(), before.plan()) ? branches.steps() : branches.anchors()).add(branch);
    }
    return branches;
  }

  private boolean reads(Plan plan, Plan scan) {
    boolean[] found = {false};
    var _ =
        environment
            .expansion()
            .rewrite(
                plan,
                operator -> {
                  found[0] |= scan.equals(operator);
                  return operator;
                });
    return found[0];
  }

  /// A type that must grow at all goes straight to the widest of its kind.
  private static List<DataType> widened(List<DataType> types, List<DataType> common) {
    List<DataType> widened = new ArrayList<>(common);
    for (int column = 0; column < types.size(); column++) {
      DataType type = common.get(column);
      if (!type.equals(types.get(column)) && type.isDecimal()) {
        widened.set(column, DataType.decimal(DataType.MAX_DECIMAL_DIGITS, type.scale()));
      } else if (!type.equals(types.get(column)) && type.isInteger() && !type.isWide()) {
        widened.set(column, DataType.BIGINT);
      }
    }
    return widened;
  }

  private static Plan union(List<Relation> branches, List<DataType> types) {
    return Assembly.union(branches.stream().map(branch -> Assembly.cast(branch, types)).toList());
  }
}
