package dev.sheaf.server.sql;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/// Generates queries from SELECTs: CTEs, set operations, ORDER BY and LIMIT.
///
/// Where a method takes `wanted` columns, the query's are like them; with none, they are any.
final class RandomQueries {
  private final Surroundings around;
  private final Chance chance;

  RandomQueries(Surroundings around) {
    this.around = around;
    this.chance = around.chance();
  }

  Relation any(List<RandomColumn> wanted) {
    Relation query = unordered(wanted);
    return query.isOrderable()
        ? query.withSql(query.sql() + chance.maybe("order", 6, () -> order(query)))
        : query;
  }

  Relation unordered(List<RandomColumn> wanted) {
    return chance.part("query", () -> around.nests(8) ? withCte(wanted) : body(wanted));
  }

  /// By every column, so that rows tie only if they are equal.
  String orderBy(Relation query) {
    List<RandomColumn> keys = new ArrayList<>(query.columns());
    Collections.rotate(keys, chance.below(keys.size()));
    return " ORDER BY " + sortKeys(keys, chance);
  }

  String order(Relation query) {
    String order = orderBy(query);
    if (chance.oneIn(5)) {
      return order;
    }
    around.uses(Feature.LIMIT);
    return order
        + " LIMIT "
        + chance.pick((chance.oneIn(40) ? List.of(0) : List.of(1, 2, 3, 3, 10, 10, 100, 9000)))
        + chance.maybe("offset", 6, () -> " OFFSET " + chance.pick(List.of(1, 1, 2, 15)));
  }

  static String sortKeys(List<RandomColumn> keys, Chance chance) {
    return keys.stream()
        .map(key -> key.sql() + chance.part("direction", () -> direction(chance)))
        .collect(Collectors.joining(", "));
  }

  private static String direction(Chance chance) {
    return chance.pick("", " DESC") + chance.pick("", "", " NULLS FIRST", " NULLS LAST");
  }

  private Relation body(List<RandomColumn> wanted) {
    return around.nests(8)
        ? setOperation(wanted)
        : chance.part("select", () -> new RandomSelects(around).any(wanted));
  }

  private Relation setOperation(List<RandomColumn> wanted) {
    String operator =
        chance.pick(
            "UNION ALL",
            "UNION ALL",
            "UNION",
            "EXCEPT",
            "INTERSECT",
            "EXCEPT ALL",
            "INTERSECT ALL");
    around.uses(operator.startsWith("UNION") ? Feature.UNION : Feature.INTERSECT_OR_EXCEPT);
    RandomQueries inner = new RandomQueries(around.deeper());
    Relation left = inner.any(wanted);
    Relation right = inner.any(left.columns());
    return new Relation(
        "(%s) %s (%s)".formatted(left.sql(), operator, right.sql()),
        Streams.zip(left.columns().stream(), right.columns().stream(), RandomColumn::or).toList(),
        left.rows() + right.rows());
  }

  private Relation withCte(List<RandomColumn> wanted) {
    boolean recursive = chance.oneIn(3);
    around.uses(recursive ? Feature.RECURSIVE_CTE : Feature.CTE);
    String name = around.newName("w");
    Relation cte =
        recursive
            ? chance.part("recursion", () -> recursion(name))
            : new RandomQueries(around.deeper()).any(List.of());
    Relation body = new RandomQueries(around.knowing(cte.withSql(name))).body(wanted);
    return body.withSql(
        "WITH %s%s AS (%s) %s"
            .formatted(recursive ? "RECURSIVE " : "", name, cte.sql(), body.sql()));
  }

  /// Follows a column of a table to the row with that id, for a few rounds or until rows repeat.
  private Relation recursion(String name) {
    Surroundings inner = around.deeper().within(Math.min(around.budget() / 5, 300));
    Relation table =
        inner.pickFitting(inner.statement().tables, inner.budget()).as(around.newName("r"));
    RandomColumn id = table.identity().getFirst();
    Relation start =
        new RandomQueries(inner).any(List.of(id)).parenthesized().as(around.newName("r"));
    RandomColumn node = RandomColumn.integer(around.newName("v"), id.values()).wild();
    RandomColumn round = RandomColumn.counter(around.newName("v"));
    RandomExpressions expressions = new RandomExpressions(table, inner.within(0));
    boolean untilRepeat = chance.oneIn(3);
    String first =
        "SELECT CAST(%s AS BIGINT) AS %s, CAST(0 AS BIGINT) AS %s FROM %s"
            .formatted(start.columns().getFirst().sql(), node.sql(), round.sql(), start.sql());
    String next =
        "SELECT CAST(%s AS BIGINT), %s FROM %s JOIN %s ON %s = %s WHERE %s < 4%s"
            .formatted(
                expressions.like(id).sql(),
                untilRepeat ? "1 - " + round.sql() : round.sql() + " + 1",
                name,
                table.sql(),
                id.sql(),
                node.sql(),
                round.sql(),
                chance.maybe("where", 3, () -> " AND " + expressions.condition(1)));
    return new Relation(
        first + (untilRepeat ? " UNION " : chance.pick(" UNION ALL ", " UNION ")) + next,
        List.of(node, round),
        start.rows() * 5 + (untilRepeat ? table.rows() * 2 : 0));
  }
}
