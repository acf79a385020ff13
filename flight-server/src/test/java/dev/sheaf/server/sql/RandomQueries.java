package dev.sheaf.server.sql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Generates queries on a [RandomTable] that have exactly one right answer.
final class RandomQueries {
  private final RandomTable table;
  private final Chance chance;

  /// A query in the two dialects of [Dialects].
  record Generated(String sql, List<RandomColumn> columns, boolean ordered) {}

  RandomQueries(RandomTable table, Chance chance) {
    this.table = table;
    this.chance = chance;
  }

  Generated next() {
    return query(0);
  }

  private Generated query(int depth) {
    String from = "t";
    List<RandomColumn> columns = table.columns();
    if (depth < 2 && chance.oneIn(4)) {
      Generated inner = query(depth + 1);
      from = "(" + inner.sql() + ") AS d" + depth;
      columns = inner.columns();
    }
    RandomExpressions expressions = new RandomExpressions(columns, chance);
    String where = chance.oneIn(4) ? "" : " WHERE " + expressions.condition(chance.below(3));
    int shape = chance.below(5);
    boolean aggregates = shape >= 2;
    List<RandomColumn> items = new ArrayList<>();
    int keys = shape == 2 ? 0 : 1 + chance.below(3);
    Stream.generate(() -> expressions.value(chance.below(3))).limit(keys).forEach(items::add);
    String grouping = "";
    if (aggregates) {
      Stream.generate(() -> aggregate(expressions)).limit(1 + chance.below(3)).forEach(items::add);
      if (keys > 0) {
        grouping =
            " GROUP BY "
                + String.join(
                    ", ", IntStream.rangeClosed(1, keys).mapToObj(Integer::toString).toList());
      }
      if (chance.oneIn(5)) {
        List<RandomColumn> totals = List.of(aggregate(expressions), aggregate(expressions));
        grouping += " HAVING " + new RandomExpressions(totals, chance).test(totals.getFirst());
      }
    }
    List<RandomColumn> outputs = new ArrayList<>();
    List<String> select = new ArrayList<>();
    for (RandomColumn item : items) {
      outputs.add(item.as("v" + depth + outputs.size()));
      select.add(item.sql() + " AS " + outputs.getLast().sql());
    }
    if (aggregates && depth == 0 && chance.oneIn(3)) {
      // An average is inexact, so nothing is sorted or filtered by it.
      RandomColumn input = expressions.value(1);
      if (input.type().isNumeric() && input.tame()) {
        select.add("avg(" + chance.pick("", "", "DISTINCT ") + input.sql() + ") AS mean");
      }
    }
    String distinct = !aggregates && chance.oneIn(4) ? "DISTINCT " : "";
    String order = chance.oneIn(2) ? "" : order(outputs);
    return new Generated(
        "SELECT "
            + distinct
            + String.join(", ", select)
            + " FROM "
            + from
            + where
            + grouping
            + order,
        outputs,
        !order.isEmpty());
  }

  private RandomColumn aggregate(RandomExpressions expressions) {
    RandomColumn input = expressions.value(chance.oneIn(3) ? 1 : 0);
    String argument = "(" + chance.pick("", "", "DISTINCT ") + input.sql() + ")";
    int choice = chance.below(6);
    if (choice < 2 && input.type().isNumeric() && input.tame()) {
      DataType type =
          input.type().isInteger()
              ? DataType.BIGINT
              : input.type().isDecimal()
                  ? DataType.decimal(30, input.type().scale())
                  : DataType.DOUBLE;
      return new RandomColumn("sum" + argument, type, input.values(), false);
    }
    if (choice < 4) {
      return input.as(chance.pick("min", "max") + argument);
    }
    List<Value> counts = LongStream.of(0, 1, 2, 10).mapToObj(Value::of).toList();
    return new RandomColumn("count" + chance.pick("(*)", argument), DataType.BIGINT, counts, true);
  }

  /// By every column, so that rows tie only if they are equal.
  private String order(List<RandomColumn> outputs) {
    List<RandomColumn> keys = new ArrayList<>(outputs);
    Collections.rotate(keys, chance.below(keys.size()));
    String order =
        keys.stream()
            .map(
                key ->
                    key.sql()
                        + chance.pick("", " DESC")
                        + chance.pick("", "", " NULLS FIRST", " NULLS LAST"))
            .collect(Collectors.joining(", ", " ORDER BY ", ""));
    String limit = " LIMIT " + chance.pick(List.of(1, 3, 10, 10, 100, 9000));
    return order + chance.pick("", limit, limit, limit + " OFFSET " + chance.below(20));
  }
}
