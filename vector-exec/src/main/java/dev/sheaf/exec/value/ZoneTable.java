package dev.sheaf.exec.value;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Converts between instants and a zone's wall-clock time, both in microseconds, by looking up the
/// offset in arrays. It is immutable, and made once for each zone.
public final class ZoneTable {
  private static final Map<ZoneId, ZoneTable> KNOWN = new ConcurrentHashMap<>();

  /// After 2100 every zone follows yearly rules, which repeat with the calendar.
  private static final long CYCLE = 146_097 * Dates.DAY;

  private static final long CYCLE_START = Dates.of(2100, 1, 1) * Dates.DAY;
  private static final long FIRST_SPAN = Dates.of(1800, 1, 1) * Dates.DAY;

  /// A span is about 100 days.
  private static final int SPAN_BITS = 43;

  /// The instant at which each offset ends.
  private final long[] ends;

  private final long[] offsets;

  /// For each span, the number of offsets that ended more than a day before it began.
  private final short[] ended;

  private ZoneTable(ZoneRules rules) {
    List<ZoneOffsetTransition> changes = new ArrayList<>();
    Instant first = Instant.ofEpochSecond(FIRST_SPAN / Dates.SECOND);
    long last = (CYCLE_START + CYCLE + 2 * Dates.DAY) / Dates.SECOND;
    for (ZoneOffsetTransition change = rules.nextTransition(first);
        change != null && change.toEpochSecond() < last;
        change = rules.nextTransition(change.getInstant())) {
      changes.add(change);
    }
    ends = new long[changes.size() + 1];
    offsets = new long[ends.length];
    offsets[0] = rules.getOffset(first).getTotalSeconds() * Dates.SECOND;
    for (int i = 0; i < changes.size(); i++) {
      ends[i] = changes.get(i).toEpochSecond() * Dates.SECOND;
      offsets[i + 1] = changes.get(i).getOffsetAfter().getTotalSeconds() * Dates.SECOND;
    }
    ends[changes.size()] = Long.MAX_VALUE;
    ended = new short[changes.isEmpty() ? 0 : span(CYCLE_START + CYCLE) + 1];
    for (int span = 0, count = 0; span < ended.length; span++) {
      while (ends[count] < FIRST_SPAN + ((long) span << SPAN_BITS) - Dates.DAY) {
        count++;
      }
      ended[span] = (short) count;
    }
  }

  public static ZoneTable of(ZoneId zone) {
    return KNOWN.computeIfAbsent(zone, _ -> new ZoneTable(zone.getRules()));
  }

  public long toLocal(long instant) {
    if (ended.length == 0) {
      return instant + offsets[0];
    }
    long time = inFirstCycle(instant);
    int index = ended[span(time)];
    while (time >= ends[index]) {
      index++;
    }
    return instant + offsets[index];
  }

  /// A time that occurs twice is the earlier instant, and one that is skipped moves forward.
  public long toInstant(long local) {
    if (ended.length == 0) {
      return local - offsets[0];
    }
    long time = inFirstCycle(local);
    int index = ended[span(time)];
    while (index + 1 < ends.length
        && time >= ends[index] + Math.max(offsets[index], offsets[index + 1])) {
      index++;
    }
    return local - offsets[index];
  }

  private static long inFirstCycle(long time) {
    return time < CYCLE_START + CYCLE ? time : CYCLE_START + (time - CYCLE_START) % CYCLE;
  }

  private static int span(long time) {
    return (int) ((Math.max(time, FIRST_SPAN) - FIRST_SPAN) >> SPAN_BITS);
  }
}
