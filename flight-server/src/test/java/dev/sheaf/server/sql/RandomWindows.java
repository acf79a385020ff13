package dev.sheaf.server.sql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.List;

/// Generates the window functions of one SELECT.
///
/// A function that tells tied rows apart gets an order in which only equal rows tie. Two such
/// functions might pair their results differently among those, so a SELECT has at most one.
final class RandomWindows {
  private final Relation input;
  private final Surroundings around;
  private final Chance chance;
  private final RandomExpressions arguments;
  private final List<String> named = new ArrayList<>();
  private boolean mayBreakTies;

  RandomWindows(Relation input, Surroundings around) {
    this.input = input;
    this.around = around;
    this.chance = around.chance();
    this.arguments = new RandomExpressions(input, around.within(0));
    this.mayBreakTies = input.isOrderable();
  }

  RandomColumn call() {
    around.uses(Feature.WINDOW);
    if (mayBreakTies && chance.oneIn(2)) {
      mayBreakTies = false;
      return byPosition();
    }
    RandomColumn key = arguments.orderable(1);
    String order = "ORDER BY " + RandomQueries.sortKeys(List.of(key), chance);
    return switch (chance.below(6)) {
      case 0 -> aggregate(over(""));
      case 1 -> aggregate(over(order));
      case 2 -> RandomColumn.counter(chance.pick("rank()", "dense_rank()") + over(order));
      case 3 ->
          new RandomColumn(
              chance.pick("percent_rank()", "cume_dist()") + over(order),
              DataType.DOUBLE,
              List.of(Value.of(0.5)),
              false);
      default -> {
        around.uses(Feature.RANGE_FRAME);
        yield aggregate(over(order + frame("RANGE", distances(key))));
      }
    };
  }

  /// WINDOW and QUALIFY, once all the calls have been made.
  String clauses(List<RandomColumn> calls) {
    String qualify =
        chance.maybe(
            "qualify",
            4,
            () -> {
              around.uses(Feature.QUALIFY);
              return " QUALIFY " + arguments.test(chance.pick(calls));
            });
    return (named.isEmpty() ? "" : " WINDOW " + String.join(", ", named)) + qualify;
  }

  private RandomColumn byPosition() {
    List<RandomColumn> keys = new ArrayList<>(input.identity());
    if (chance.oneIn(2)) {
      keys.addFirst(arguments.orderable(1));
    }
    String order = "ORDER BY " + RandomQueries.sortKeys(keys, chance);
    RandomColumn value = arguments.value(1);
    int choice = chance.below(8);
    if (choice < 2) {
      return RandomColumn.counter(
          chance.pick("row_number()", "row_number()", "ntile(3)", "ntile(7)") + over(order));
    }
    String nulls = chance.pick("", "", " IGNORE NULLS");
    if (choice < 4) {
      String more = chance.pick("", ", 2", ", 1, " + arguments.typedLiteral(value));
      String call = chance.pick("lag(", "lead(") + value.sql();
      return value
          .wild()
          .as(call + Dialects.either(nulls + more, more + nulls) + ")" + over(order));
    }
    around.uses(Feature.ROWS_FRAME);
    String window = over(order + frame("ROWS", List.of("0", "1", "2", "5", "1000")));
    return choice < 6
        ? aggregate(window)
        : value.as(
            chance
                    .pick("first_value($#)", "last_value($#)", "nth_value($«#¦», 2«¦#»)")
                    .replace("#", nulls)
                    .replace("$", value.sql())
                + window);
  }

  private RandomColumn aggregate(String window) {
    String filter =
        chance.maybe("filter", 8, () -> " FILTER (WHERE " + arguments.condition(0) + ")");
    return chance.below(5) == 0
        ? RandomColumn.counter("count(*)" + filter + window)
        : RandomCalls.WINDOW_AGGREGATES.call(arguments.value(1), arguments, filter + window);
  }

  private String over(String orderAndFrame) {
    String partition =
        chance.maybe(
            "partition",
            2,
            () ->
                "PARTITION BY "
                    + RandomTable.names(chance.parts("key", 2, () -> arguments.value(1)))
                    + " ");
    String window = "(" + partition + orderAndFrame + ")";
    if (!chance.oneIn(5)) {
      return " OVER " + window;
    }
    around.uses(Feature.NAMED_WINDOW);
    String name = around.newName("o");
    named.add(name + " AS " + window);
    return " OVER " + name;
  }

  /// In ascending order.
  private static List<String> distances(RandomColumn key) {
    if (!key.tame()) {
      return List.of();
    }
    return switch (key.type().kind()) {
      case INT, BIGINT, DOUBLE, DECIMAL -> List.of("0", "1", "3", "1000");
      case DATE, DATETIME -> List.of("INTERVAL 1 DAY", "INTERVAL 10 DAY");
      default -> List.of();
    };
  }

  private String frame(String unit, List<String> distances) {
    List<String> bounds = new ArrayList<>(List.of("UNBOUNDED PRECEDING"));
    distances.reversed().forEach(distance -> bounds.add(distance + " PRECEDING"));
    bounds.add("CURRENT ROW");
    distances.forEach(distance -> bounds.add(distance + " FOLLOWING"));
    bounds.add("UNBOUNDED FOLLOWING");
    int start = chance.below(bounds.size() - 1);
    String end = chance.pick(bounds.subList(Math.max(1, start), bounds.size()));
    return " %s BETWEEN %s AND %s".formatted(unit, bounds.get(start), end);
  }
}
