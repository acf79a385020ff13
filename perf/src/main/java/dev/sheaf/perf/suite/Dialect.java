package dev.sheaf.perf.suite;

/// The SQL that an engine speaks.
public enum Dialect {
  SHEAF,
  DUCKDB,
  CLICKHOUSE
}
