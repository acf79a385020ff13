package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.Field;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/// What makes a [View] a materialized one.
///
/// @param table for one that follows writes, the name of its table, in the same database; else
///   empty
/// @param every the time between refreshes on a schedule; otherwise zero
/// @param zone the time zone in which its rows are worked out
/// @param sortColumns positions among the view's columns
/// @param options those of the table that holds its rows
/// @param sources the external tables that it reads, so that binding it asks no source
public record Materialization(
    Refresh refresh,
    String table,
    Duration every,
    ZoneId zone,
    List<Integer> sortColumns,
    TableOptions options,
    List<Source> sources,
    Storage storage) {
  /// An external table, with the columns that it had when the view was made.
  public record Source(Securable name, List<Field> fields) {}

  public enum Refresh {
    /// With each write to its table, in the same commit.
    SYNC,
    ON_CHANGE,
    SCHEDULED,
    MANUAL,
    /// As MANUAL, and it is not even built until it is asked to be.
    DEFERRED
  }

  /// The table that holds a view's rows, which has no name of its own.
  ///
  /// @param driverId the table for each of whose partitions it has a slice, or [#NO_TABLE]
  /// @param fingerprint that of the plan which its rows come from
  public record Storage(long tableId, long driverId, long fingerprint) {
    public static final long NO_TABLE = 0;
    public static final Storage NONE = new Storage(NO_TABLE, NO_TABLE, 0);
  }

  public boolean isSynchronous() {
    return refresh == Refresh.SYNC;
  }

  public Materialization with(Storage other) {
    return new Materialization(refresh, table, every, zone, sortColumns, options, sources, other);
  }

  public Materialization with(Refresh other, Duration interval) {
    return new Materialization(
        other, table, interval, zone, sortColumns, options, sources, storage);
  }

  public Materialization following(String otherTable) {
    return new Materialization(
        refresh, otherTable, every, zone, sortColumns, options, sources, storage);
  }

  /// As it follows REFRESH.
  public String refreshSql() {
    return switch (refresh) {
      case SYNC -> "SYNC";
      case ON_CHANGE -> "ASYNC";
      case SCHEDULED -> "ASYNC EVERY (INTERVAL " + TimeSpan.format(every) + ")";
      case MANUAL -> "MANUAL";
      case DEFERRED -> "DEFERRED MANUAL";
    };
  }
}
