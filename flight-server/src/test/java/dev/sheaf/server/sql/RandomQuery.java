package dev.sheaf.server.sql;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A query that has exactly one right answer, in the two dialects of [Dialects].
///
/// @param views the statements that must run before it
/// @param exactColumns how many columns are exact; one more may be an average or the like
record RandomQuery(
    List<String> views, String sql, int exactColumns, boolean ordered, Set<Feature> features) {

  static RandomQuery generate(RandomSchema schema, Chance chance) {
    Surroundings.Statement statement = new Surroundings.Statement(chance, schema.relations());
    Surroundings top = statement.top(chance.pick(List.of(0, 1, 1, 2, 2, 3, 4)));
    RandomQueries queries = new RandomQueries(top);
    boolean inexact = chance.oneIn(8);
    Relation query =
        inexact
            ? chance.part("select", () -> new RandomSelects(top).withInexactColumn())
            : queries.unordered(List.of());
    // Reading a large answer from DuckDB takes far longer than finding it.
    int rarity = query.rows() > 10_000 ? 1 : 3;
    String order =
        query.isOrderable() && !inexact
            ? chance.maybe("order", rarity, () -> queries.order(query))
            : "";
    if (query.columns().stream().anyMatch(column -> column.type().isNested())) {
      top.uses(Feature.NESTED_RESULT);
    }
    return new RandomQuery(
        statement.views,
        query.sql() + order,
        query.columns().size(),
        !order.isEmpty(),
        statement.features);
  }

  /// All that Sheaf is to run.
  String script() {
    return Dialects.forSheaf(
        Stream.concat(views.stream(), Stream.of(sql)).collect(Collectors.joining(";\n", "", ";")));
  }
}
