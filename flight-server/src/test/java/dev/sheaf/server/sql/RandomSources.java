package dev.sheaf.server.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// Generates what FROM reads, apart from the joins of [RandomJoins].
final class RandomSources {
  private final Surroundings around;
  private final Chance chance;

  /// A FROM clause, and the conditions that WHERE needs for its commas.
  record From(Relation relation, List<String> conditions) {}

  RandomSources(Surroundings around) {
    this.around = around;
    this.chance = around.chance();
  }

  From from() {
    Relation all = relation(2);
    List<String> conditions = new ArrayList<>();
    RandomJoins joins = new RandomJoins(around);
    while (joins.hasRoomBeside(all)
        && conditions.size() < 4
        && chance.oneIn(conditions.isEmpty() ? 8 : 2)) {
      Relation left = all;
      Relation right = new RandomSources(joins.roomBeside(left)).relation(0);
      conditions.add(chance.part("on", () -> joins.condition(left, right)));
      all = left.joined(right, left.sql() + ", " + right.sql(), left.rows() * right.rows());
    }
    return new From(all, conditions);
  }

  /// With up to so many levels of joins.
  Relation relation(int joins) {
    return chance.part(
        "relation",
        () -> {
          if (joins == 0 || !chance.oneIn(around.outer().isEmpty() ? 2 : 4)) {
            return source().as(around.newName("r"));
          }
          return new RandomJoins(around).join(relation(joins - 1), joins - 1);
        });
  }

  private Relation source() {
    if (around.nests(5)) {
      return chance.oneIn(8)
          ? view()
          : new RandomQueries(around.deeper()).any(List.of()).parenthesized();
    }
    if (chance.oneIn(25)) {
      return values();
    }
    // Most queries leave the largest tables alone, which keeps them quick.
    long most = chance.oneIn(3) ? around.budget() : Math.min(around.budget(), 1000);
    return around.pickFitting(around.named(), most);
  }

  private Relation view() {
    around.uses(Feature.VIEW);
    Surroundings alone = around.statement().top(around.depth() - 1).within(around.budget());
    Relation query = new RandomQueries(alone).any(List.of());
    String name = around.newName("view");
    around.statement().views.add("CREATE OR REPLACE VIEW " + name + " AS " + query.sql());
    return query.withSql(name);
  }

  private Relation values() {
    around.uses(Feature.VALUES);
    Relation table = chance.pick(around.statement().tables);
    RandomExpressions expressions = new RandomExpressions(table, around);
    List<RandomColumn> columns =
        chance.some(table.columns(), 3).stream().map(each -> each.as(around.newName("v"))).toList();
    List<String> rows =
        chance.parts(
            "row",
            5,
            () ->
                columns.stream().map(expressions::typedLiteral).collect(Collectors.joining(", ")));
    return new Relation(
        "(SELECT * FROM (VALUES (%s)) AS %s (%s))"
            .formatted(String.join("), (", rows), around.newName("r"), RandomTable.names(columns)),
        columns,
        rows.size());
  }
}
