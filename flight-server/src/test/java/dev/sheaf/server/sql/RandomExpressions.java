package dev.sheaf.server.sql;

import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.planner.catalog.Period;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Generates expressions over some columns that mean the same in Sheaf and DuckDB, and never fail.
final class RandomExpressions {
  private final List<RandomColumn> columns;
  private final Chance chance;

  RandomExpressions(List<RandomColumn> columns, Chance chance) {
    this.columns = columns;
    this.chance = chance;
  }

  RandomColumn value(int depth) {
    if (depth == 0 || chance.oneIn(2)) {
      return chance.pick(columns);
    }
    RandomColumn input = value(depth - 1);
    String sql = input.sql();
    String other = chance.oneIn(2) ? typedLiteral(input) : sibling(input).sql();
    return switch (chance.below(10)) {
      case 0 -> wild(input.as("coalesce(%s, %s)".formatted(sql, other)));
      case 1 ->
          wild(
              input.as(
                  "CASE WHEN %s THEN %s ELSE %s END".formatted(condition(depth - 1), sql, other)));
      case 2 -> input.as("nullif(%s, %s)".formatted(sql, typedLiteral(input)));
      case 3 ->
          new RandomColumn("(" + condition(depth - 1) + ")", DataType.BOOLEAN, List.of(), true);
      default -> function(input);
    };
  }

  String condition(int depth) {
    return switch (depth == 0 ? 9 : chance.below(10)) {
      case 0, 1 -> condition(depth - 1) + " AND " + condition(depth - 1);
      case 2 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
      case 3 -> "NOT (" + condition(depth - 1) + ")";
      case 4 -> {
        RandomColumn column = chance.pick(columns);
        yield "(" + test(column) + chance.pick(" OR ", " AND ") + test(column) + ")";
      }
      default -> test(value(depth));
    };
  }

  String test(RandomColumn subject) {
    String sql = subject.sql();
    String not = chance.pick("", "", "NOT ");
    String operator = chance.pick("=", "=", "<>", "<", "<=", ">", ">=");
    return switch (chance.below(12)) {
      case 0 -> sql + " IS " + not + "NULL";
      case 1 -> "%s %sBETWEEN %s AND %s".formatted(sql, not, literal(subject), literal(subject));
      case 2, 3 ->
          Stream.generate(() -> literal(subject))
              .limit(1 + chance.below(chance.oneIn(5) ? 40 : 4))
              .collect(Collectors.joining(", ", sql + " " + not + "IN (", ")"));
      case 4 -> sql + Dialects.either(" <=> ", " IS NOT DISTINCT FROM ") + literal(subject);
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
          ? integer(
              Dialects.either("char_length", "length") + "(" + sql + ")",
              List.of(Value.of(2), Value.of(4)))
          : input.as(
              chance
                  .pick("substr($, 1, 2)", "($ || 'a')", "replace($, 'a', 'b')")
                  .replace("$", sql));
    }
    if (!type.isNumeric() || !input.tame()) {
      return type.isInteger() ? wild(input.as("CAST(" + sql + " AS BIGINT)")) : input;
    }
    if (type.isInteger()) {
      // Sheaf widens small integers by itself.
      String wide = Dialects.either("(", "CAST(") + sql + Dialects.either(")", " AS BIGINT)");
      String form =
          chance.pick(
              "($ + 7)",
              "($ * 3)",
              "($ % 5)",
              "abs($)",
              "(- $)",
              "($ «DIV¦//» 4)",
              "CAST($ AS BIGINT)");
      return integer(form.replace("$", wide), input.values());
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
          integer(
              "year(" + sql + ")", days.stream().map(day -> Value.of(Dates.year(day))).toList());
      case 1 ->
          integer(chance.pick("month(", "day(") + sql + ")", List.of(Value.of(2), Value.of(20)));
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

  private static RandomColumn integer(String sql, List<Value> values) {
    return new RandomColumn(sql, DataType.BIGINT, values, true);
  }

  private static RandomColumn wild(RandomColumn column) {
    return new RandomColumn(column.sql(), column.type(), column.values(), false);
  }

  private RandomColumn sibling(RandomColumn column) {
    List<RandomColumn> alike =
        columns.stream().filter(each -> each.type().equals(column.type())).toList();
    return alike.isEmpty() ? column : chance.pick(alike);
  }

  private String literal(RandomColumn column) {
    return chance.oneIn(40) ? "NULL" : column.literal(column.sample(chance));
  }

  private String typedLiteral(RandomColumn column) {
    String type =
        Dialects.either(
            column.type().isText() ? "VARCHAR" : column.type().toString(),
            DuckDb.typeName(column.type()));
    return "CAST(" + literal(column) + " AS " + type + ")";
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
