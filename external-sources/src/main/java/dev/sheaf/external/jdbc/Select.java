package dev.sheaf.external.jdbc;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.SourceTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A query to send to MySQL, whose values are bound and never part of its text.
record Select(String sql, List<Object> values) {
  private static final int MOST_RANGES = 1000;

  /// The limit counts only if every filter is enforced, which the planner has seen to.
  static Select of(
      String table,
      List<MysqlColumn> all,
      List<Integer> read,
      List<ColumnFilter> filters,
      long limit) {
    List<Object> values = new ArrayList<>();
    List<String> conditions =
        filters.stream()
            .filter(each -> canSend(all.get(each.columnId()), each.domain()))
            .map(each -> condition(all.get(each.columnId()), each.domain(), values))
            .toList();
    return new Select(
        "SELECT %s FROM %s%s%s"
            .formatted(
                read.isEmpty()
                    ? "1"
                    : read.stream()
                        .map(at -> all.get(at).selected())
                        .collect(Collectors.joining(", ")),
                table,
                conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions),
                limit == SourceTable.NO_LIMIT ? "" : " LIMIT " + limit),
        values);
  }

  static boolean enforces(MysqlColumn column, Domain domain) {
    return column.isExactNumber() && canSend(column, domain);
  }

  /// Whether the source would keep at least the rows that Sheaf does. Under any collation a string
  /// equals itself, but may sort anywhere; and only ASCII is in every character set.
  private static boolean canSend(MysqlColumn column, Domain domain) {
    List<Range> ranges = domain.ranges();
    return ranges.size() <= MOST_RANGES
        && switch (column.sourceType()) {
          case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" ->
              ranges.stream()
                  .allMatch(
                      each ->
                          each.equals(Range.ALL)
                              || (each.isPoint()
                                  && CharMatcher.ascii()
                                      .matchesAllOf(((Value.Bytes) each.low()).text())));
          case "date", "datetime", "timestamp" ->
              ranges.stream()
                  .flatMap(each -> Stream.of(each.low(), each.high()))
                  .allMatch(end -> end.isNull() || isUsual(column, end));
          default -> column.isExactNumber();
        };
  }

  /// The source takes a time outside its type's range for NULL, or for zero.
  private static boolean isUsual(MysqlColumn column, Value time) {
    return ValueText.format(time, column.field().type())
        .matches(
            column.sourceType().equals("timestamp")
                ? "(19[89]|20[0-2]|203[0-7]|197[1-9]).*"
                : "[1-9]\\d{3}-.*");
  }

  private static String condition(MysqlColumn column, Domain domain, List<Object> values) {
    String name = column.quoted();
    List<String> alternatives = new ArrayList<>();
    List<Range> points = domain.ranges().stream().filter(Range::isPoint).toList();
    if (!points.isEmpty()) {
      alternatives.add(
          points.stream()
              .map(point -> bind(column, point.low(), values))
              .collect(Collectors.joining(", ", name + " IN (", ")")));
    }
    for (Range range : Iterables.filter(domain.ranges(), each -> !each.isPoint())) {
      List<String> ends = new ArrayList<>();
      if (!range.low().isNull()) {
        ends.add(name + (range.lowIncluded() ? " >= " : " > ") + bind(column, range.low(), values));
      }
      if (!range.high().isNull()) {
        ends.add(
            name + (range.highIncluded() ? " <= " : " < ") + bind(column, range.high(), values));
      }
      alternatives.add(ends.isEmpty() ? name + " IS NOT NULL" : String.join(" AND ", ends));
    }
    if (domain.includesNull()) {
      alternatives.add(name + " IS NULL");
    }
    return alternatives.isEmpty() ? "FALSE" : "(" + String.join(" OR ", alternatives) + ")";
  }

  private static String bind(MysqlColumn column, Value value, List<Object> values) {
    DataType type = column.field().type();
    values.add(
        switch (type.kind()) {
          case DECIMAL -> new BigDecimal(value.asBigInteger(), type.scale());
          case VARCHAR, DATE, DATETIME -> ValueText.format(value, type);
          case TIMESTAMPTZ -> ValueText.format(value, DataType.DATETIME);
          default -> value.asLong();
        });
    return "?";
  }
}
