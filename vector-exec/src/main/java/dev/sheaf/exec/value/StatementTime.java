package dev.sheaf.exec.value;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/// All that an expression may know of its session: the time zone, and when the statement began.
public record StatementTime(ZoneId zone, Instant start) {
  /// For expressions that depend on neither, such as those of partitions.
  public static final StatementTime EPOCH = new StatementTime(ZoneOffset.UTC, Instant.EPOCH);

  public static StatementTime now(ZoneId zone) {
    return new StatementTime(zone, Instant.now());
  }

  public long startMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, start);
  }

  /// For expressions that depend on neither the time nor the zone.
  public static final StatementTime NONE = new StatementTime(ZoneOffset.UTC, Instant.EPOCH);
}
