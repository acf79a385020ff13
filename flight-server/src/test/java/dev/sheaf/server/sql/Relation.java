package dev.sheaf.server.sql;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// SQL that stands for rows: a query, or something that FROM can read.
///
/// @param identity columns such that rows that are equal in them are equal in all
/// @param rows the most that it can have
record Relation(
    String sql,
    List<RandomColumn> columns,
    List<RandomColumn> identity,
    long rows,
    boolean isJoin) {
  Relation(String sql, List<RandomColumn> columns, long rows) {
    this(sql, columns, columns, rows, false);
  }

  Relation withSql(String other) {
    return new Relation(other, columns, identity, rows, false);
  }

  Relation asJoin(String other) {
    return new Relation(other, columns, identity, rows, true);
  }

  Relation parenthesized() {
    return withSql("(" + sql + ")");
  }

  Relation as(String alias) {
    UnaryOperator<List<RandomColumn>> qualify =
        some -> some.stream().map(each -> each.as(alias + "." + each.sql())).toList();
    return new Relation(
        sql + " AS " + alias, qualify.apply(columns), qualify.apply(identity), rows, false);
  }

  /// The columns of both.
  Relation joined(Relation other, String joinSql, long mostRows) {
    return new Relation(
        joinSql,
        Stream.concat(columns.stream(), other.columns.stream()).toList(),
        Stream.concat(identity.stream(), other.identity.stream()).toList(),
        mostRows,
        true);
  }

  /// Whether ORDER BY can put its rows in one order, the same in both engines.
  boolean isOrderable() {
    return identity.stream().allMatch(RandomColumn::isOrderable);
  }
}
