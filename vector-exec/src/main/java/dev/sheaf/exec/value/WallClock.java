package dev.sheaf.exec.value;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/// Converts between instants and a zone's wall-clock time, both in microseconds. It remembers the
/// span of the last offset, so it is quick on nearby values and is used by one thread.
public final class WallClock {
  private final ZoneId zone;
  private long offset;
  private long offsetFrom = 0;
  private long offsetUntil = 0;

  public WallClock(ZoneId zone) {
    this.zone = zone;
  }

  public long toLocal(long instant) {
    if (instant < offsetFrom || instant >= offsetUntil) {
      ZoneRules rules = zone.getRules();
      Instant second = Instant.ofEpochSecond(Math.floorDiv(instant, Dates.SECOND));
      ZoneOffsetTransition previous = rules.previousTransition(second.plusNanos(1));
      ZoneOffsetTransition next = rules.nextTransition(second);
      offset = rules.getOffset(second).getTotalSeconds() * Dates.SECOND;
      offsetFrom = previous == null ? Long.MIN_VALUE : previous.toEpochSecond() * Dates.SECOND;
      offsetUntil = next == null ? Long.MAX_VALUE : next.toEpochSecond() * Dates.SECOND;
    }
    return instant + offset;
  }

  /// A time that occurs twice is the earlier instant, and one that is skipped moves forward.
  public long toInstant(long local) {
    if (local - 2 * Dates.DAY >= offsetFrom && local + 2 * Dates.DAY < offsetUntil) {
      return local - offset;
    }
    LocalDateTime second =
        LocalDateTime.ofEpochSecond(Math.floorDiv(local, Dates.SECOND), 0, ZoneOffset.UTC);
    long instant =
        second.atZone(zone).toEpochSecond() * Dates.SECOND + Math.floorMod(local, Dates.SECOND);
    toLocal(instant);
    return instant;
  }
}
