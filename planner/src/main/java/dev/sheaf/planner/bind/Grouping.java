package dev.sheaf.planner.bind;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// The keys and grouping sets of one SELECT, and the operators that group by them.
final class Grouping {
  private final Deferred deferred;
  private final Map<Expression, Integer> keys = new LinkedHashMap<>();
  private final List<BitSet> sets = new ArrayList<>();

  Grouping(Deferred deferred) {
    this.deferred = deferred;
  }

  /// Whether the query has GROUP BY, or the clauses bound so far have an aggregate.
  boolean isNeeded() {
    return !sets.isEmpty() || !deferred.all(AggregatePart.class).isEmpty();
  }

  boolean isKey(Expression expression) {
    return keys.containsKey(expression);
  }

  void addSet(List<Expression> members) {
    BitSet set = new BitSet();
    members.forEach(key -> set.set(keys.computeIfAbsent(key, _ -> keys.size())));
    sets.add(set);
  }

  /// Refuses a `grouping(...)` of something that is no key.
  void checkMasks(Location location) {
    for (Deferred.GroupingMask mask : deferred.all(Deferred.GroupingMask.class).values()) {
      if (!mask.keys().stream().allMatch(this::isKey)) {
        throw location.error(
            ErrorCode.INVALID_STATEMENT, "The arguments of grouping must be keys of GROUP BY");
      }
    }
  }

  /// The output is the keys, the number of the set if there are several, and the aggregates.
  Stage group(Stage rows, Location location) {
    List<Expression> inputs = rows.resolve(List.copyOf(keys.keySet()), location);
    List<DataType> types = new ArrayList<>();
    Map<Expression, Expression> known = new HashMap<>();
    keys.keySet().forEach(key -> known.put(key, append(types, key.type())));
    boolean several = sets.size() > 1;
    Expression setNumber = several ? append(types, DataType.INT) : number(0);
    int keyCount = types.size();

    // With several sets, a key is NULL in some, so an aggregate needs a copy of its own.
    Map<Expression, Integer> arguments = new HashMap<>();
    if (several) {
      inputs.add(number(0));
    } else {
      IntStream.range(0, keyCount).forEach(key -> arguments.put(inputs.get(key), key));
    }
    List<AggregateCall> calls = new ArrayList<>();
    deferred
        .all(AggregatePart.class)
        .forEach(
            (part, aggregate) -> {
              List<Integer> positions = new ArrayList<>();
              for (Expression input : rows.resolve(aggregate.inputs(), location)) {
                positions.add(arguments.computeIfAbsent(input, _ -> inputs.size()));
                if (positions.getLast() == inputs.size()) {
                  inputs.add(input);
                }
              }
              calls.add(aggregate.call().mapColumns(positions::get));
              known.put(part, append(types, part.type()));
            });
    deferred
        .all(Deferred.GroupingMask.class)
        .forEach((part, mask) -> known.put(part, mask(mask.keys(), setNumber)));

    List<DataType> inputTypes = inputs.stream().map(Expression::type).toList();
    Plan input = new Plan.Project(rows.plan(), inputs);
    Plan groups =
        new Plan.Aggregate(
            several ? expand(input, inputTypes) : input, Assembly.positions(0, keyCount), calls);
    if (several && sets.stream().anyMatch(BitSet::isEmpty)) {
      Plan ofNoRows = new Plan.Aggregate(new Plan.Values(inputTypes, List.of()), List.of(), calls);
      groups = withGrandTotals(groups, types, ofNoRows);
    }
    return rows.grouped(groups, types, known);
  }

  private Plan expand(Plan input, List<DataType> types) {
    List<List<Expression>> projections = new ArrayList<>();
    for (BitSet set : sets) {
      List<Expression> projection = Columns.between(0, types.size(), types);
      for (int key = set.nextClearBit(0); key < keys.size(); key = set.nextClearBit(key + 1)) {
        projection.set(key, new Literal(Value.NULL, types.get(key)));
      }
      projection.set(keys.size(), number(projections.size()));
      projections.add(projection);
    }
    return new Plan.Expand(input, projections);
  }

  /// An empty set has its row even if there is no input. A full join with those rows supplies them,
  /// and costs little beside reading the input twice.
  private Plan withGrandTotals(Plan groups, List<DataType> types, Plan ofNoRows) {
    List<List<Value>> emptySets =
        IntStream.range(0, sets.size())
            .filter(set -> sets.get(set).isEmpty())
            .mapToObj(set -> List.of(number(set).value()))
            .toList();
    Plan totals =
        new Plan.Join(
            JoinKind.INNER,
            new Plan.Values(List.of(DataType.INT), emptySets),
            ofNoRows,
            Literal.TRUE);
    int set = keys.size();
    Expression ownSet = new Column(set, DataType.INT);
    Expression sameSet =
        Expressions.compare(
            ComparisonOperator.EQUAL, ownSet, new Column(types.size(), DataType.INT));
    List<Expression> columns = Columns.between(0, types.size(), types);
    for (int column = set; column < types.size(); column++) {
      Expression ifMissing = new Column(types.size() + column - set, types.get(column));
      columns.set(
          column,
          Expressions.caseWhen(
              List.of(new Expression.When(Expressions.isNull(ownSet), ifMissing)),
              columns.get(column)));
    }
    return new Plan.Project(new Plan.Join(JoinKind.FULL, groups, totals, sameSet), columns);
  }

  /// A bit for each of `asked`, the first the highest, that is 1 where a row's set lacks that key.
  private Expression mask(List<Expression> asked, Expression setNumber) {
    Map<Long, List<Expression>> setsByMask = new LinkedHashMap<>();
    for (int set = 0; set < sets.size(); set++) {
      long mask = 0;
      for (Expression key : asked) {
        mask = 2 * mask + (sets.get(set).get(requireNonNull(keys.get(key))) ? 0 : 1);
      }
      setsByMask.computeIfAbsent(mask, _ -> new ArrayList<>()).add(number(set));
    }
    List<Expression.When> branches = new ArrayList<>();
    setsByMask.forEach(
        (mask, numbers) ->
            branches.add(
                new Expression.When(
                    Expressions.in(setNumber, numbers),
                    new Literal(Value.of(mask), DataType.BIGINT))));
    Expression otherwise = branches.removeLast().result();
    return branches.isEmpty() ? otherwise : Expressions.caseWhen(branches, otherwise);
  }

  private static Literal number(int set) {
    return new Literal(Value.of(set), DataType.INT);
  }

  private static Column append(List<DataType> types, DataType type) {
    types.add(type);
    return new Column(types.size() - 1, type);
  }
}
