package dev.sheaf.server.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;

class EventGeneratorTest {
  private static final int ROWS = 50_000;
  private static final EventGenerator GENERATOR = new EventGenerator(ROWS, 3);
  private static final List<List<Object>> EVENTS = rows(GENERATOR, 0, ROWS);

  @Test
  void aSliceDependsOnlyOnTheSeedAndItsPlace() {
    assertThat(rows(new EventGenerator(ROWS, 3), 777, 100)).isEqualTo(EVENTS.subList(777, 877));
    assertThat(rows(new EventGenerator(ROWS, 4), 777, 100)).isNotEqualTo(EVENTS.subList(777, 877));
  }

  @Test
  void timesAndIdsAscendOverTwentySixDays() {
    List<LocalDateTime> times = column(0, LocalDateTime.class);
    assertThat(times).isSorted();
    assertThat(times.stream().map(LocalDateTime::toLocalDate).distinct())
        .hasSize(26)
        .startsWith(LocalDate.of(2026, 9, 1));
    assertThat(column(1, Long.class)).isEqualTo(LongStream.rangeClosed(1, ROWS).boxed().toList());
  }

  @Test
  void theLastOfVeryManyEventsIsStillOnTheLastDay() {
    long rows = 10_000_000_000L;
    List<Object> last = rows(new EventGenerator(rows, 1), rows - 1, 1).getFirst();
    assertThat(((LocalDateTime) last.get(0)).toLocalDate()).isEqualTo(LocalDate.of(2026, 9, 26));
    assertThat((Long) last.get(2)).isBetween(1L, rows / 50);
  }

  @Test
  void aFewScatteredUsersHaveMostEvents() {
    Multiset<Long> users =
        Multisets.copyHighestCountFirst(HashMultiset.create(column(2, Long.class)));
    assertThat(users.elementSet())
        .hasSize(ROWS / 50)
        .startsWith(GENERATOR.userId(0), GENERATOR.userId(1));
    assertThat(users.count(GENERATOR.userId(0))).isGreaterThan(ROWS / 20);
    assertThat(Math.abs(GENERATOR.userId(0) - GENERATOR.userId(1))).isGreaterThan(100);
  }

  @Test
  void aTenthArePurchasesAndOnlyTheyHaveRevenue() {
    assertThat(Collections.frequency(column(3, String.class), "purchase")).isBetween(4700, 5300);
    assertThat(EVENTS)
        .allMatch(
            event -> event.get(3).equals("purchase") == ((BigDecimal) event.get(6)).signum() > 0);
    assertThat(Set.copyOf(column(4, String.class))).hasSize(8);
  }

  private static <T> List<T> column(int index, Class<T> type) {
    return EVENTS.stream().map(event -> type.cast(event.get(index))).toList();
  }

  private static List<List<Object>> rows(EventGenerator generator, long first, int count) {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = VectorSchemaRoot.create(EventGenerator.SCHEMA, allocator)) {
      generator.fill(root, first, count);
      ValueVectorUtility.validateFull(root);
      return IntStream.range(0, count)
          .mapToObj(
              row ->
                  root.getFieldVectors().stream()
                      .map(
                          vector ->
                              vector instanceof VarCharVector
                                  ? vector.getObject(row).toString()
                                  : vector.getObject(row))
                      .toList())
          .toList();
    }
  }
}
