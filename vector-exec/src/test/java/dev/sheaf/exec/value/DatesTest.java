package dev.sheaf.exec.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @Test
  void everyDayAgreesWithJavaTime() {
    assertThat(LocalDate.ofEpochDay(Dates.FIRST_DAY)).isEqualTo(LocalDate.of(0, 1, 1));
    assertThat(LocalDate.ofEpochDay(Dates.LAST_DAY)).isEqualTo(LocalDate.of(9999, 12, 31));
    assertThat(
            LongStream.rangeClosed(Dates.FIRST_DAY, Dates.LAST_DAY)
                .filter(day -> !agrees(day))
                .findFirst())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia", "-03:30"})
  void wallClockAgreesWithJavaTime(String name) {
    ZoneId zone = ZoneId.of(name);
    ZoneTable clock = ZoneTable.of(zone);
    long start = LocalDate.of(2011, 1, 1).toEpochDay() * 86_400;
    for (long second = start; second < start + 400 * 86_400; second += 900) {
      long local =
          LocalDateTime.ofInstant(Instant.ofEpochSecond(second), zone)
              .toEpochSecond(ZoneOffset.UTC);
      long instant =
          LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC).atZone(zone).toEpochSecond();
      assertThat(clock.toLocal(second * Dates.SECOND + 7)).isEqualTo(local * Dates.SECOND + 7);
      assertThat(clock.toInstant(second * Dates.SECOND + 7)).isEqualTo(instant * Dates.SECOND + 7);
    }
  }

  private static boolean agrees(long day) {
    LocalDate date = LocalDate.ofEpochDay(day);
    return Dates.year(day) == date.getYear()
        && Dates.month(day) == date.getMonthValue()
        && Dates.dayOfMonth(day) == date.getDayOfMonth()
        && Dates.dayOfYear(day) == date.getDayOfYear()
        && Dates.weekday(day) + 1 == date.getDayOfWeek().getValue()
        && Dates.of(date.getYear(), date.getMonthValue(), date.getDayOfMonth()) == day
        && Dates.dayOf((day + 1) * Dates.DAY - 1) == day;
  }
}
