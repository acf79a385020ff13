package dev.sheaf.planner.catalog;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/// Converts between the calendar and the values of dates and timestamps, taking instants as UTC.
public final class Times {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final long MICROS_PER_SECOND = 1_000_000;

  private Times() {}

  public static boolean isDateOrTimestamp(DataType type) {
    return type.kind() == TypeKind.DATE
        || type.kind() == TypeKind.DATETIME
        || type.kind() == TypeKind.TIMESTAMPTZ;
  }

  public static LocalDateTime toCalendar(Value value, DataType type) {
    return EPOCH.plus(
        value.asLong(), type.kind() == TypeKind.DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS);
  }

  /// For a DATE, the day that `time` lies in.
  public static Value toValue(LocalDateTime time, DataType type) {
    if (type.kind() == TypeKind.DATE) {
      return Value.of(time.toLocalDate().toEpochDay());
    }
    return Value.of(time.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND + time.getNano() / 1000);
  }
}
