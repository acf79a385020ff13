package dev.sheaf.perf.cli;

import dev.sheaf.perf.engine.ClickHouseEngine;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.engine.Engine;
import java.nio.file.Path;
import java.util.Locale;

/// The engines that Sheaf is measured beside. DuckDB is last, so its answers are taken to be right.
enum Peer {
  CLICKHOUSE,
  DUCKDB;

  Engine engine() {
    return switch (this) {
      case CLICKHOUSE -> new ClickHouseEngine(Path.of(System.getProperty("sheaf.root")));
      case DUCKDB -> new DuckDbEngine();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
