package dev.sheaf.server.sql;

import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.planner.catalog.Period;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Generates expressions over some columns that mean the same in Sheaf and DuckDB, and never fail.
final class RandomExpressions {
  static final String NULL_SAFE_EQUAL = Dialects.either(" <=> ", " IS NOT DISTINCT FROM ");

  private final List<RandomColumn> columns;
  private final long rows;
  private final List<RandomColumn> correlatable;
  private final Surroundings around;
  private final Chance chance;

  RandomExpressions(Relation input, Surroundings around) {
    this(input, input.columns(), around);
  }

  /// There are subqueries only if the surroundings have a budget for them.
  ///
  /// @param correlatable the columns that a subquery may read
  RandomExpressions(Relation input, List<RandomColumn> correlatable, Surroundings around) {
    this.columns = input.columns();
    this.rows = input.rows();
    this.correlatable = correlatable;
    this.around = around;
    this.chance = around.chance();
  }

  Chance chance() {
    return chance;
  }

  /// Unless it is a subquery it reads one of the input's columns, so an aggregate of it is theirs.
  RandomColumn value(int depth) {
    return chance.part(
        "value", () -> depth == 0 || chance.below(2) == 0 ? chance.pick(columns) : derived(depth));
  }

  RandomColumn orderable(int depth) {
    RandomColumn value = value(depth);
    return value.isOrderable() ? value : bool(value.sql() + " IS NULL");
  }

  RandomColumn like(RandomColumn wanted) {
    return like(wanted, List.of());
  }

  /// An expression that can stand for another: if it can be, one of the `preferred`.
  RandomColumn like(RandomColumn wanted, List<RandomColumn> preferred) {
    if (chance.oneIn(4)) {
      RandomColumn value = value(2);
      if (value.isLike(wanted)) {
        return value;
      }
    }
    List<RandomColumn> pool = preferred.stream().anyMatch(wanted::isLike) ? preferred : columns;
    List<RandomColumn> alike = pool.stream().filter(wanted::isLike).toList();
    return alike.isEmpty() ? wanted.as(typedLiteral(wanted)) : chance.pick(alike);
  }

  /// A column that is admitted, or else a constant of the type.
  RandomColumn argument(Predicate<RandomColumn> admits, DataType type) {
    List<RandomColumn> fitting = visible().stream().filter(admits).toList();
    RandomColumn constant = new RandomColumn("", type, List.of(), true);
    return fitting.isEmpty() || chance.oneIn(4)
        ? constant.as(typedLiteral(constant))
        : chance.pick(fitting);
  }

  String inexact() {
    return RandomCalls.SCALARS.inexact(this, "");
  }

  /// A comparison of one of the input's columns with one of an enclosing query.
  String correlation() {
    boolean isDeep = around.outer().size() > 1 && chance.oneIn(2);
    around.uses(isDeep ? Feature.DEEP_CORRELATION : Feature.CORRELATION);
    return link(columns, isDeep ? around.outer().getFirst() : around.outer().getLast());
  }

  /// A comparison of a column from each list, which is most often an equality.
  String link(List<RandomColumn> left, List<RandomColumn> right) {
    List<RandomColumn> matched =
        left.stream().filter(each -> right.stream().anyMatch(each::isLike)).toList();
    if (matched.isEmpty()) {
      return "(" + test(chance.pick(left)) + " OR " + test(chance.pick(right)) + ")";
    }
    RandomColumn one = chance.pick(matched);
    RandomColumn other = chance.pick(right.stream().filter(one::isLike).toList());
    String operator =
        one.isOrderable() && chance.oneIn(4)
            ? chance.pick(" < ", " <= ", " > ", " >= ", " <> ")
            : chance.pick(" = ", " = ", " = ", NULL_SAFE_EQUAL);
    String first = one.sql();
    if (one.tame() && one.type().isInteger() && chance.oneIn(6)) {
      first = one.widened() + chance.pick(" + 1", " % 3");
    }
    return chance.oneIn(2) ? other.sql() + operator + first : first + operator + other.sql();
  }

  /// A plainer test, if there is no room for a subquery.
  String subqueryTest() {
    return mayNest() ? chance.part("subquery", () -> subqueries().test()) : test(value(1));
  }

  private boolean mayNest() {
    return around.depth() > 0 && around.budget() > 0;
  }

  private RandomSubqueries subqueries() {
    Surroundings inner =
        chance.oneIn(5)
            ? around.deeper().uncorrelated().within(rows > 3000 ? 30 : 3000)
            : around.perRow(correlatable, rows);
    Relation readable = new Relation("", columns, rows);
    return new RandomSubqueries(new RandomExpressions(readable, around.within(0)), inner);
  }

  private RandomColumn derived(int depth) {
    RandomColumn input = value(depth - 1);
    String sql = input.sql();
    int choice = chance.below(14);
    if (choice > 10 && mayNest() && input.isOrderable()) {
      return chance.part("scalar", () -> subqueries().scalar(input));
    }
    RandomColumn other = chance.oneIn(2) ? input.as(typedLiteral(input)) : sibling(input);
    return switch (choice) {
      case 0 -> input.or(other).as("coalesce(%s, %s)".formatted(sql, other.sql()));
      case 1 ->
          input
              .or(other)
              .as(
                  "CASE WHEN %s THEN %s ELSE %s END"
                      .formatted(condition(depth - 1), sql, other.sql()));
      case 2 -> input.as("nullif(%s, %s)".formatted(sql, typedLiteral(input)));
      case 3 -> bool(condition(depth - 1));
      case 4 -> bool(subqueryTest());
      case 5, 6 -> function(input);
      default -> RandomCalls.SCALARS.call(input, this, "");
    };
  }

  private static RandomColumn bool(String condition) {
    return new RandomColumn("(" + condition + ")", DataType.BOOLEAN, List.of(), true);
  }

  String condition(int depth) {
    return chance.part(
        "condition",
        () ->
            switch (depth == 0 ? 0 : chance.below(12)) {
              case 5 -> condition(depth - 1) + " AND " + condition(depth - 1);
              case 6, 7 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
              case 8 -> "NOT (" + condition(depth - 1) + ")";
              case 9 -> {
                RandomColumn column = chance.pick(columns);
                yield "(" + test(column) + chance.pick(" OR ", " AND ") + test(column) + ")";
              }
              case 10, 11 -> subqueryTest();
              default -> test(value(depth));
            });
  }

  String test(RandomColumn subject) {
    String sql = subject.sql();
    String not = chance.pick("", "NOT ");
    String operator = chance.pick("=", "<>", "<", "<=", ">", ">=");
    if (!subject.isOrderable()) {
      return sql
          + chance.pick(
              " IS " + not + "NULL",
              chance.pick(" = ", " <> ", NULL_SAFE_EQUAL) + sibling(subject).sql());
    }
    return switch (chance.below(12)) {
      case 0 -> sql + " IS " + not + "NULL";
      case 1 -> {
        List<String> ends =
            Stream.of(subject.sample(chance), subject.sample(chance))
                .sorted()
                .map(subject::literal)
                .toList();
        String high = chance.oneIn(5) ? literal(subject) : ends.getLast();
        yield "%s %sBETWEEN %s AND %s".formatted(sql, not, ends.getFirst(), high);
      }
      case 2, 3 ->
          Stream.generate(() -> literal(subject))
              .limit(1 + chance.below(chance.oneIn(5) ? 40 : 4))
              .collect(Collectors.joining(", ", sql + " " + not + "IN (", ")"));
      case 4 -> sql + NULL_SAFE_EQUAL + literal(subject);
      case 5 -> sql + " " + operator + " " + sibling(subject).sql();
      case 6 -> literal(subject) + " " + operator + " " + sql;
      case 7, 8 ->
          subject.type().isText()
              ? sql + " " + not + "LIKE " + pattern(subject)
              : sql + " " + operator + " " + foreignLiteral(subject);
      default -> sql + " " + operator + " " + literal(subject);
    };
  }

  private RandomColumn function(RandomColumn input) {
    DataType type = input.type();
    String sql = input.sql();
    if (Period.isDateOrTimestamp(type)) {
      return ofTime(input);
    }
    if (type.isText()) {
      return chance.oneIn(3)
          ? RandomColumn.integer(
              Dialects.either("char_length", "length") + "(" + sql + ")",
              List.of(Value.of(2), Value.of(4)))
          : input.as(
              chance
                  .pick("substr($, 1, 2)", "($ || 'a')", "replace($, 'a', 'b')")
                  .replace("$", sql));
    }
    if (!type.isNumeric() || !input.tame()) {
      return type.isInteger() && !type.isWide() ? input.as("CAST(" + sql + " AS BIGINT)") : input;
    }
    if (type.isInteger()) {
      String form =
          chance.pick(
              "($ + 7)",
              "($ * 3)",
              "($ % 5)",
              "abs($)",
              "(- $)",
              "($ «DIV¦//» 4)",
              "CAST($ AS BIGINT)");
      return RandomColumn.integer(form.replace("$", input.widened()), input.values());
    }
    return input.as(chance.pick("($ + 1)", "($ * 2)", "abs($)", "(0 - $)").replace("$", sql));
  }

  private RandomColumn ofTime(RandomColumn input) {
    boolean isDate = input.type().kind() == TypeKind.DATE;
    List<Value> some = Stream.generate(() -> input.sample(chance)).limit(8).toList();
    List<Long> days =
        some.stream().map(each -> isDate ? each.asLong() : Dates.dayOf(each.asLong())).toList();
    String sql = input.sql();
    return switch (chance.below(5)) {
      case 0 ->
          RandomColumn.integer(
              "year(" + sql + ")", days.stream().map(day -> Value.of(Dates.year(day))).toList());
      case 1 ->
          RandomColumn.integer(
              chance.pick("month(", "day(") + sql + ")", List.of(Value.of(2), Value.of(20)));
      case 2 ->
          new RandomColumn(
              "CAST(" + sql + " AS DATE)",
              DataType.DATE,
              days.stream().map(Value::of).toList(),
              false);
      default -> {
        DateUnit unit =
            DateUnit.compile(
                chance.pick("day", "week", "month", "quarter", "year", isDate ? "day" : "hour"));
        String call = "date_trunc('%s', %s)".formatted(unit.singular(), sql);
        yield new RandomColumn(
            isDate ? Dialects.either("", "CAST(") + call + Dialects.either("", " AS DATE)") : call,
            input.type(),
            some.stream()
                .map(
                    each ->
                        Value.of(
                            isDate
                                ? unit.truncateDate(each.asLong())
                                : unit.truncate(each.asLong())))
                .toList(),
            false);
      }
    };
  }

  private List<RandomColumn> visible() {
    return Stream.concat(columns.stream(), around.outerColumns().stream()).toList();
  }

  private RandomColumn sibling(RandomColumn column) {
    List<RandomColumn> alike = visible().stream().filter(column::isLike).toList();
    return alike.isEmpty() ? column : chance.pick(alike);
  }

  private String literal(RandomColumn column) {
    return chance.oneIn(40) ? "NULL" : column.literal(column.sample(chance));
  }

  String typedLiteral(RandomColumn column) {
    return "CAST(" + literal(column) + " AS " + column.typeName() + ")";
  }

  /// A constant of another type than the column's, which its type may not be able to hold.
  private String foreignLiteral(RandomColumn column) {
    String text = column.text(column.sample(chance));
    return switch (column.type().kind()) {
      case TINYINT, SMALLINT, INT ->
          chance.pick(text + ".5", text + ".0", text + "e0", "5000000000", "-5000000000");
      case BIGINT -> chance.pick(text + ".5", "9223372036854775808", "-9223372036854775809");
      case DECIMAL -> chance.pick(text + "5", text.substring(0, text.indexOf('.')));
      case DATE -> "TIMESTAMP '" + text + chance.pick(" 00:00:00'", " 12:00:00'");
      case DATETIME -> "DATE '" + text.substring(0, 10) + "'";
      default -> literal(column);
    };
  }

  private String pattern(RandomColumn column) {
    String text = column.text(column.sample(chance));
    String start =
        text.substring(
            0, text.offsetByCodePoints(0, chance.below(text.codePointCount(0, text.length()) + 1)));
    return "'"
        + chance
            .pick("$%", "$%", "$", "%$%", "$_%", "%$", "$%a")
            .replace("$", start.replace("'", "''"))
        + "'";
  }
}
