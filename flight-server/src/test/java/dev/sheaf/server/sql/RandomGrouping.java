package dev.sheaf.server.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// Generates the keys and aggregates of a SELECT.
final class RandomGrouping {
  private final Relation input;
  private final Surroundings around;
  private final Chance chance;
  private final RandomExpressions arguments;

  RandomGrouping(Relation input, Surroundings around) {
    this.input = input;
    this.around = around;
    this.chance = around.chance();
    this.arguments = new RandomExpressions(input, around.within(0));
  }

  /// The keys and aggregates as columns, and the GROUP BY clause as SQL.
  Relation groups(List<RandomColumn> wanted, boolean oneGroup) {
    List<RandomColumn> keys =
        oneGroup || chance.below(3) == 0
            ? List.of()
            : chance.parts("key", 3, () -> arguments.value(chance.below(2))).stream()
                .distinct()
                .toList();
    List<RandomColumn> columns = new ArrayList<>(keys);
    columns.addAll(chance.parts("aggregate", wanted.isEmpty() ? 4 : 1, this::aggregate));
    for (RandomColumn each : wanted) {
      List<RandomColumn> alike = input.columns().stream().filter(each::isLike).toList();
      if (!alike.isEmpty() && each.isOrderable() && columns.stream().noneMatch(each::isLike)) {
        RandomColumn column = chance.pick(alike);
        columns.add(column.as(chance.pick("min(", "max(") + column.sql() + ")"));
      }
    }
    if (keys.isEmpty()) {
      return new Relation("", columns, 1);
    }
    around.uses(Feature.GROUP_BY);
    String list = RandomTable.names(keys);
    if (!chance.oneIn(4)) {
      return new Relation(" GROUP BY " + list, columns, input.rows());
    }
    around.uses(Feature.GROUPING_SETS);
    List<RandomColumn> asked = chance.oneIn(2) ? keys : List.of(chance.pick(keys));
    // In a correlated subquery over no rows, DuckDB gives NULL for the grand total's bits.
    columns.add(
        RandomColumn.counter(
            "«¦coalesce(»grouping%s(%s)«¦, %d)»"
                .formatted(
                    asked.size() > 1 ? "_id" : "",
                    RandomTable.names(asked),
                    (1 << asked.size()) - 1)));
    return new Relation(" GROUP BY " + groupingSets(keys), columns, input.rows() * 8 + 3);
  }

  String inexact() {
    return RandomCalls.AGGREGATES.inexact(arguments, filter());
  }

  private String groupingSets(List<RandomColumn> keys) {
    String list = RandomTable.names(keys);
    return switch (chance.below(4)) {
      case 0 -> "ROLLUP (" + list + ")";
      case 1 -> "CUBE (" + list + ")";
      case 2 ->
          "%s, ROLLUP (%s)"
              .formatted(
                  keys.getFirst().sql(),
                  RandomTable.names(keys.subList(Math.min(1, keys.size() - 1), keys.size())));
      default ->
          chance
              .parts("set", 3, () -> chance.oneIn(4) ? "" : RandomTable.names(chance.some(keys, 2)))
              .stream()
              .collect(Collectors.joining("), (", "GROUPING SETS ((" + list + "), (", "))"));
    };
  }

  private RandomColumn aggregate() {
    String filter = filter();
    return chance.below(5) == 0
        ? RandomColumn.counter("count(*)" + filter)
        : RandomCalls.AGGREGATES.call(arguments.value(chance.oneIn(3) ? 1 : 0), arguments, filter);
  }

  private String filter() {
    return chance.maybe(
        "filter",
        6,
        () -> {
          around.uses(Feature.AGGREGATE_FILTER);
          return " FILTER (WHERE " + arguments.condition(1) + ")";
        });
  }
}
