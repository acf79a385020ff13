package dev.sheaf.perf.suite;

import dev.sheaf.exec.type.Field;
import java.util.Map;
import java.util.stream.Collectors;

/// A query whose one row changes if a load loses or damages a value.
public final class Checksum {
  private Checksum() {}

  /// The first value is the number of rows.
  public static Query of(Table table) {
    String sql = select(table, "length");
    // Its `length` counts characters, and the others' counts bytes.
    String forDuckDb = select(table, "strlen");
    return new Query(
        table.name(),
        Map.of(
            Dialect.SHEAF, _ -> sql, Dialect.CLICKHOUSE, _ -> sql, Dialect.DUCKDB, _ -> forDuckDb),
        new Query.Check.EveryRun());
  }

  private static String select(Table table, String byteLength) {
    return table.fields().stream()
        .map(
            field ->
                "count(%1$s), min(%1$s), max(%1$s), sum(%2$s)"
                    .formatted(field.name(), summand(field, byteLength)))
        .collect(Collectors.joining(", ", "SELECT count(*), ", " FROM " + table.name()));
  }

  private static String summand(Field field, String byteLength) {
    String template =
        switch (field.type().kind()) {
          case BOOLEAN -> "CASE WHEN %s THEN 1 ELSE 0 END";
          // Their own sum could overflow.
          case BIGINT -> "%s %% 1000003";
          case CHAR, VARCHAR -> byteLength + "(%s)";
          case DATE -> "dayofyear(%s)";
          case DATETIME -> "dayofyear(%1$s) + hour(%1$s) + minute(%1$s) + second(%1$s)";
          default -> "%s";
        };
    return template.formatted(field.name());
  }
}
