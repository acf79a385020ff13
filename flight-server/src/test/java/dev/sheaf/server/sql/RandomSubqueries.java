package dev.sheaf.server.sql;

import java.util.List;

/// Generates the subqueries of expressions over one relation.
final class RandomSubqueries {
  private final RandomExpressions expressions;
  private final Surroundings inner;
  private final Chance chance;

  RandomSubqueries(RandomExpressions expressions, Surroundings inner) {
    this.expressions = expressions;
    this.inner = inner;
    this.chance = inner.chance();
  }

  /// It is sure to have at most one row.
  RandomColumn scalar(RandomColumn wanted) {
    inner.uses(Feature.SCALAR_SUBQUERY);
    Relation query =
        switch (chance.below(6)) {
          case 0, 1, 2 -> chance.part("select", () -> new RandomSelects(inner).ofOneGroup(wanted));
          case 3 -> byId(wanted);
          default -> {
            RandomQueries queries = new RandomQueries(inner);
            Relation rows = queries.unordered(List.of(wanted));
            yield rows.withSql(
                rows.sql() + queries.orderBy(rows) + chance.pick(" LIMIT 1", " LIMIT 1 OFFSET 1"));
          }
        };
    return query.columns().getFirst().as("(" + query.sql() + ")");
  }

  String test() {
    RandomColumn subject = expressions.orderable(1);
    String not = chance.pick("", "NOT ");
    String operator = chance.pick("=", "<>", "<", "<=", ">", ">=");
    return switch (chance.below(9)) {
      case 0, 1 -> {
        inner.uses(Feature.EXISTS);
        yield not + "EXISTS (" + query(List.of()).sql() + ")";
      }
      case 2, 3 -> {
        inner.uses(Feature.IN_SUBQUERY);
        yield "%s %sIN (%s)".formatted(subject.sql(), not, query(List.of(subject)).sql());
      }
      case 4, 5 -> subject.sql() + " " + operator + " " + scalar(subject).sql();
      case 6, 7 -> {
        inner.uses(Feature.QUANTIFIED_SUBQUERY);
        String quantifier = chance.pick("ANY", "ALL");
        yield "%s %s %s (%s)"
            .formatted(subject.sql(), operator, quantifier, query(List.of(subject)).sql());
      }
      default -> rowIn(subject, not);
    };
  }

  /// DuckDB has this only for some subqueries, so it is given the definition.
  private String rowIn(RandomColumn first, String not) {
    inner.uses(Feature.ROW_IN_SUBQUERY);
    RandomColumn second = expressions.orderable(0);
    Relation query = query(List.of(first, second));
    Relation rows = query.parenthesized().as(inner.newName("r"));
    String definition =
        "%sTRUE IN (SELECT %s = %s AND %s = %s FROM %s)"
            .formatted(
                not,
                first.sql(),
                rows.columns().getFirst().sql(),
                second.sql(),
                rows.columns().getLast().sql(),
                rows.sql());
    return Dialects.either(
        "(%s, %s) %sIN (%s)".formatted(first.sql(), second.sql(), not, query.sql()), definition);
  }

  private Relation query(List<RandomColumn> wanted) {
    return new RandomQueries(inner).any(wanted);
  }

  private Relation byId(RandomColumn wanted) {
    Relation table =
        inner.pickFitting(inner.statement().tables, inner.budget()).as(inner.newName("r"));
    RandomColumn id = table.identity().getFirst();
    List<RandomColumn> keys = inner.outerColumns().stream().filter(id::isLike).toList();
    RandomColumn value = new RandomExpressions(table, inner).like(wanted);
    return new Relation(
        "SELECT %s FROM %s WHERE %s = %s"
            .formatted(
                value.sql(), table.sql(), id.sql(), keys.isEmpty() ? "1" : chance.pick(keys).sql()),
        List.of(value),
        1);
  }
}
