package dev.sheaf.server.sql;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// Generates one SELECT, clause by clause. Each stage reads the columns of the one before.
final class RandomSelects {
  private final Surroundings around;
  private final Chance chance;

  private enum Shape {
    ANY,
    ONE_GROUP,
    INEXACT
  }

  RandomSelects(Surroundings around) {
    this.around = around;
    this.chance = around.chance();
  }

  /// Its columns are like the `wanted` ones, or if there are none, any.
  Relation any(List<RandomColumn> wanted) {
    return select(wanted, Shape.ANY);
  }

  Relation ofOneGroup(RandomColumn wanted) {
    return select(List.of(wanted), Shape.ONE_GROUP);
  }

  /// May have one more column than it says, which nothing may sort or filter by.
  Relation withInexactColumn() {
    return select(List.of(), Shape.INEXACT);
  }

  private Relation select(List<RandomColumn> wanted, Shape shape) {
    RandomSources.From from = chance.part("from", () -> new RandomSources(around).from());
    Relation input = from.relation();
    RandomExpressions expressions = new RandomExpressions(input, around);
    String groupBy = "";
    String clauses = "";
    String source = " FROM " + input.sql() + where(from.conditions(), expressions);
    List<RandomColumn> correlatable = input.columns();
    RandomGrouping grouping = new RandomGrouping(input, around);
    boolean groups = shape == Shape.ONE_GROUP || chance.oneIn(shape == Shape.INEXACT ? 2 : 3);
    if (groups) {
      input = chance.part("group", () -> grouping.groups(wanted, shape == Shape.ONE_GROUP));
      correlatable = input.columns().stream().filter(correlatable::contains).toList();
      RandomExpressions overGroups = new RandomExpressions(input, correlatable, around);
      groupBy = input.sql();
      clauses = chance.maybe("having", 8, () -> " HAVING " + overGroups.condition(1));
    }
    List<RandomColumn> totals = groups ? input.columns() : List.of();
    List<RandomColumn> featured = totals;
    // Where a correlated subquery's one group has no rows, DuckDB gives NULL for a window over it.
    boolean mayBeOfNoRows =
        groups && !around.outer().isEmpty() && !groupBy.matches(" GROUP BY [^(]+");
    if (chance.oneIn(6) && !mayBeOfNoRows) {
      RandomWindows windows = new RandomWindows(input, around);
      featured = chance.parts("window", 3, windows::call);
      clauses += windows.clauses(featured);
      input = input.joined(new Relation("", featured, 0), "", input.rows());
    }
    List<RandomColumn> items =
        items(new RandomExpressions(input, correlatable, around), featured, wanted);
    List<RandomColumn> outputs = items.stream().map(item -> item.as(around.newName("v"))).toList();
    String list =
        Streams.zip(items.stream(), outputs.stream(), (item, as) -> item.sql() + " AS " + as.sql())
            .collect(Collectors.joining(", "));
    if (shape == Shape.INEXACT) {
      String inexact =
          chance.part("inexact", () -> groups ? grouping.inexact() : expressions.inexact());
      list += ", " + inexact + " AS inexact";
    } else if (chance.oneIn(8)) {
      list = "DISTINCT " + list;
    }
    // With no keys, only an aggregate makes it one group. The clause is there if none is read.
    boolean isUngrouped =
        groups
            && groupBy.isEmpty()
            && totals.stream().map(RandomColumn::sql).noneMatch(list::contains);
    String sql = "SELECT " + list + source + (isUngrouped ? " GROUP BY ()" : groupBy) + clauses;
    return new Relation(sql, outputs, input.rows());
  }

  private String where(List<String> joinConditions, RandomExpressions expressions) {
    List<String> conjuncts = new ArrayList<>(joinConditions);
    if (!around.outer().isEmpty()) {
      conjuncts.add(
          chance.part("link", () -> chance.below(4) == 0 ? "" : expressions.correlation()));
      conjuncts.add(chance.maybe("link", 6, expressions::correlation));
    }
    // Two conditions would seldom leave a row.
    conjuncts.add(
        chance.maybe(
            "where",
            around.outer().isEmpty() && joinConditions.isEmpty() ? 2 : 4,
            () ->
                chance.oneIn(2)
                    ? expressions.subqueryTest()
                    : expressions.condition(chance.below(3))));
    conjuncts.removeIf(String::isEmpty);
    return conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts);
  }

  /// `featured` columns took effort to make, so most of them are shown.
  private List<RandomColumn> items(
      RandomExpressions expressions, List<RandomColumn> featured, List<RandomColumn> wanted) {
    if (!wanted.isEmpty()) {
      return wanted.stream()
          .map(each -> chance.part("item", () -> expressions.like(each, featured)))
          .toList();
    }
    List<RandomColumn> items = new ArrayList<>();
    featured.stream().filter(_ -> chance.below(5) > 0).forEach(items::add);
    if (items.isEmpty() || chance.oneIn(2)) {
      items.addAll(chance.parts("item", 4, () -> expressions.value(chance.below(3))));
    }
    return items;
  }
}
