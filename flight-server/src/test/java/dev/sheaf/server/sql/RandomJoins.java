package dev.sheaf.server.sql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// Generates joins of every kind, none of which can have very many rows.
final class RandomJoins {
  private static final long MOST_PAIRS = 5000;

  private final Surroundings around;
  private final Chance chance;

  RandomJoins(Surroundings around) {
    this.around = around;
    this.chance = around.chance();
  }

  /// Whether every pairing with a row of the smallest table is affordable.
  boolean hasRoomBeside(Relation left) {
    return roomBeside(left).budget() >= RandomSchema.MOST_ROWS_OF_SMALLEST;
  }

  Surroundings roomBeside(Relation left) {
    return around.within(Math.min(around.budget(), MOST_PAIRS) / Math.max(1, left.rows()));
  }

  /// @param joins how many levels of joins the right side may have
  Relation join(Relation left, int joins) {
    int choice = chance.below(12);
    if (choice == 6) {
      return unnest(left);
    }
    if (choice == 7 || !hasRoomBeside(left)) {
      return chance.oneIn(4) ? asOf(left) : byId(left);
    }
    if (choice == 8) {
      return chance.oneIn(2) ? asOf(left) : using(left);
    }
    if (choice > 8 && choice < 11 && around.depth() > 0) {
      return lateral(left);
    }
    Relation right = new RandomSources(roomBeside(left)).relation(chance.oneIn(3) ? joins : 0);
    if (chance.oneIn(12)) {
      around.uses(Feature.CROSS_JOIN);
      return left.joined(
          right, left.sql() + " CROSS JOIN " + grouped(right), left.rows() * right.rows());
    }
    return on(
        left, right, chance.part("on", () -> condition(left, right)), left.rows() * right.rows());
  }

  String condition(Relation left, Relation right) {
    Relation pairs = left.joined(right, "", left.rows() * right.rows());
    RandomExpressions expressions = new RandomExpressions(pairs, around);
    Supplier<String> link = () -> expressions.link(left.columns(), right.columns());
    String first = chance.part("link", link);
    String second =
        chance.maybe("link", 5, () -> chance.pick(" AND ", " AND ", " OR ") + link.get());
    return (second.isEmpty() ? first : "(" + first + second + ")")
        + chance.maybe("more", 4, () -> " AND " + expressions.condition(1))
        + (around.outer().isEmpty()
            ? ""
            : chance.maybe("outer", 4, () -> " AND " + expressions.correlation()));
  }

  private Relation on(Relation left, Relation right, String condition, long pairs) {
    if (chance.oneIn(6)) {
      around.uses(Feature.SEMI_OR_ANTI_JOIN);
      String kind = chance.pick(" SEMI JOIN ", " ANTI JOIN ");
      String on = " ON " + condition;
      return chance.oneIn(3)
          ? right.asJoin(
              Dialects.either(
                      left.sql() + " RIGHT" + kind + grouped(right),
                      right.sql() + kind + grouped(left))
                  + on)
          : left.asJoin(left.sql() + Dialects.either(" LEFT", "") + kind + grouped(right) + on);
    }
    String kind = kind();
    long unpaired = kind.equals(" JOIN ") ? 0 : left.rows() + right.rows();
    return left.joined(
        right, left.sql() + kind + grouped(right) + " ON " + condition, pairs + unpaired);
  }

  private String kind() {
    List<Feature> kinds =
        List.of(
            Feature.INNER_JOIN,
            Feature.INNER_JOIN,
            Feature.LEFT_JOIN,
            Feature.LEFT_JOIN,
            Feature.RIGHT_JOIN,
            Feature.FULL_JOIN);
    Feature kind = chance.pick(kinds);
    around.uses(kind);
    return " " + kind.name().replace("INNER_", "").replace('_', ' ') + " ";
  }

  /// Each left row has at most one partner, so both sides may be large.
  private Relation byId(Relation left) {
    Relation right = table();
    RandomColumn id = right.identity().getFirst();
    String condition =
        new RandomExpressions(left, around.within(0)).like(id).sql()
            + chance.pick(" = ", " = ", RandomExpressions.NULL_SAFE_EQUAL)
            + id.sql();
    RandomExpressions both = new RandomExpressions(left.joined(right, "", 0), around.within(0));
    String more = chance.maybe("more", 3, () -> " AND " + both.condition(1));
    return on(left, right, "(" + condition + ")" + more, left.rows());
  }

  /// No two right rows are equally near, since they differ in their ids.
  private Relation asOf(Relation left) {
    around.uses(Feature.ASOF_JOIN);
    Relation right = table();
    RandomColumn id = right.identity().getFirst();
    List<RandomColumn> numbers = left.columns().stream().filter(id::isLike).toList();
    if (numbers.isEmpty()) {
      return left;
    }
    String sql =
        "%s ASOF %s %s ON %s = %s AND %s %s %s"
            .formatted(
                left.sql(),
                chance.pick("JOIN", "LEFT JOIN"),
                right.sql(),
                chance.pick(numbers).sql(),
                right.columns().get(1).sql(),
                chance.pick(numbers).sql(),
                chance.pick(">=", ">", "<=", "<"),
                id.sql());
    return left.joined(right, sql, left.rows());
  }

  /// Both sides are derived tables, which give a column the same name.
  private Relation using(Relation left) {
    around.uses(Feature.USING);
    Relation right = new RandomSources(roomBeside(left)).relation(0);
    RandomColumn leftKey = chance.pick(left.columns());
    RandomColumn rightKey = new RandomExpressions(right, around.within(0)).like(leftKey);
    RandomColumn key = leftKey.or(rightKey).as(around.newName("u"));
    Relation first = withKey(left, leftKey, key);
    Relation second = withKey(right, rightKey, key);
    String sql = first.sql() + kind() + second.sql() + " USING (" + key.sql() + ")";
    long rows = (left.rows() + 1) * (right.rows() + 1);
    return new Relation("", List.of(key), 0).joined(first, "", 0).joined(second, sql, rows);
  }

  private Relation withKey(Relation input, RandomColumn value, RandomColumn key) {
    RandomColumn other = chance.pick(input.columns());
    RandomColumn output = other.as(around.newName("v"));
    String sql =
        "(SELECT %s AS %s, %s AS %s FROM %s)"
            .formatted(value.sql(), key.sql(), other.sql(), output.sql(), input.sql());
    return new Relation(sql, List.of(output, key), input.rows()).as(around.newName("r"));
  }

  private Relation lateral(Relation left) {
    around.uses(Feature.LATERAL);
    Surroundings inner =
        around.perRow(left.columns(), left.rows()).within(roomBeside(left).budget());
    Relation right =
        new RandomQueries(inner).any(List.of()).parenthesized().as(around.newName("r"));
    String join =
        switch (chance.below(4)) {
          case 0, 1 -> " CROSS JOIN LATERAL " + right.sql();
          case 2 -> " LEFT JOIN LATERAL " + right.sql() + " ON TRUE";
          default ->
              chance.pick(" JOIN", " LEFT JOIN")
                  + " LATERAL "
                  + right.sql()
                  + " ON "
                  + new RandomExpressions(right, around).link(left.columns(), right.columns());
        };
    return left.joined(right, left.sql() + join, left.rows() * Math.max(1, right.rows()));
  }

  private Relation unnest(Relation left) {
    around.uses(Feature.UNNEST);
    List<RandomColumn> arrays =
        left.columns().stream().filter(each -> each.type().kind() == TypeKind.ARRAY).toList();
    RandomColumn array = arrays.isEmpty() ? pair(left) : chance.pick(arrays);
    String alias = around.newName("r");
    List<RandomColumn> columns = new ArrayList<>(List.of(array.element(around.newName("v"))));
    boolean numbered = chance.oneIn(4);
    if (numbered) {
      columns.add(RandomColumn.counter(around.newName("v")));
    }
    boolean outer = chance.oneIn(3);
    String names = RandomTable.names(columns);
    String join =
        (outer ? " LEFT JOIN %s ON TRUE" : " CROSS JOIN %s")
            .formatted(
                "unnest(%s)%s AS %s (%s)"
                    .formatted(array.sql(), numbered ? " WITH ORDINALITY" : "", alias, names));
    if (!numbered && chance.oneIn(3)) {
      String view =
          " LATERAL VIEW %sexplode(%s) %s AS %s"
              .formatted(outer ? "OUTER " : "", array.sql(), alias, names);
      join = Dialects.either(view, join);
    }
    return left.joined(new Relation("", columns, 0).as(alias), left.sql() + join, left.rows() * 5);
  }

  private RandomColumn pair(Relation input) {
    RandomColumn first = chance.pick(input.columns());
    RandomColumn second = new RandomExpressions(input, around.within(0)).like(first);
    return new RandomColumn(
        "[" + first.sql() + ", " + second.sql() + "]",
        DataType.array(first.type()),
        List.of(),
        false);
  }

  private Relation table() {
    long most = around.outer().isEmpty() ? around.budget() : Math.min(around.budget(), 300);
    return around.pickFitting(around.statement().tables, most).as(around.newName("r"));
  }

  /// A join on the right of another needs parentheses, which a table must not have.
  private static String grouped(Relation relation) {
    return relation.isJoin() ? "(" + relation.sql() + ")" : relation.sql();
  }
}
