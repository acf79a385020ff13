package dev.sheaf.exec.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ZoneTableTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void agreesWithTheJdkInEveryZone() {
    for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      ZoneId zone = ZoneId.of(name);
      for (int attempt = 0; attempt < 20; attempt++) {
        long anyTime = random.nextLong(Dates.FIRST_MICROS, Dates.LAST_MICROS) / Dates.SECOND;
        long second = attempt % 2 == 0 ? anyTime : random.nextLong(-3_000_000_000L, 4_500_000_000L);
        check(zone, second);
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochSecond(second));
        for (int nudge = -1; change != null && nudge <= 0; nudge++) {
          check(zone, change.toEpochSecond() + nudge);
          check(zone, change.getDateTimeBefore().toEpochSecond(ZoneOffset.UTC) + nudge);
          check(zone, change.getDateTimeAfter().toEpochSecond(ZoneOffset.UTC) + nudge);
        }
      }
    }
  }

  /// Takes the second as an instant, and then as a wall-clock time.
  private static void check(ZoneId zone, long second) {
    ZoneTable table = ZoneTable.of(zone);
    long local =
        second + zone.getRules().getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
    long instant =
        LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC).atZone(zone).toEpochSecond();
    long micros = second * Dates.SECOND + 7;
    assertThat(new long[] {table.toLocal(micros), table.toInstant(micros)})
        .as("%s at %d", zone, second)
        .containsExactly(local * Dates.SECOND + 7, instant * Dates.SECOND + 7);
  }
}
