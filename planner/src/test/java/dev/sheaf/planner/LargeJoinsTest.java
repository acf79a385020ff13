package dev.sheaf.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Joins of many tables get a key each, and the same plan for any order of tables.
class LargeJoinsTest {
  private static final int TABLES = 100;

  private final TestCatalog catalog = new TestCatalog();

  enum Graph {
    CHAIN,
    STAR,
    CYCLE,
    CLIQUE,
    ONE_KEY;

    /// The conditions that tie a table to those before it.
    Stream<String> edges(int table, int tables) {
      IntFunction<String> to = other -> "t%d.ref + %d = t%d.id".formatted(other, table, table);
      return switch (this) {
        case CHAIN -> Stream.of("t%d.ref = t%d.id".formatted(table - 1, table));
        case STAR -> Stream.of(to.apply(0));
        case CYCLE -> IntStream.of(table - 1, table == tables - 1 ? 0 : table - 1).mapToObj(to);
        case CLIQUE -> IntStream.range(0, table).mapToObj(to);
        case ONE_KEY -> Stream.of("t%d.id = t%d.id".formatted(table - 1, table));
      };
    }
  }

  @BeforeEach
  void createTables() {
    Random random = new Random(1);
    for (int table = 0; table < TABLES; table++) {
      int rows = 10 << random.nextInt(12);
      MadeUpStatistics.create(
          catalog, "t" + table, rows, "id INT %d; ref INT %d".formatted(rows, rows / 2));
    }
  }

  @ParameterizedTest
  @EnumSource
  void noCrossProductWhateverTheOrder(Graph graph) {
    for (int tables : List.of(3, 7, 12, 30, graph == Graph.CLIQUE ? 40 : TABLES)) {
      String shape = Shapes.of(catalog, query(graph, tables, 1));
      assertThat(shape).doesNotContain("LOOP").contains("t0", "t" + (tables - 1));
      assertThat(Shapes.of(catalog, query(graph, tables, 2))).isEqualTo(shape);
    }
  }

  @Test
  void aLongOrFiltersBothSidesOfAJoin() {
    String condition =
        IntStream.range(0, 5000)
            .mapToObj(
                index ->
                    "t0.ref = %d AND t1.ref = %d AND t0.id = t1.id"
                        .formatted(2 * index, -2 * index))
            .collect(Collectors.joining(" OR "));
    assertThat(catalog.explain("SELECT 1 FROM t0, t1 WHERE " + condition))
        .contains("KEYS: id = id")
        .anyMatch(line -> line.startsWith("PREDICATES: ref IN (0, 2, 4, "))
        .anyMatch(line -> line.startsWith("PREDICATES: ref IN (-9998, -9996, "));
  }

  @Test
  void aLongListCrossesAKey() {
    String values =
        IntStream.range(0, 100_000)
            .mapToObj(index -> "" + 2 * index)
            .collect(Collectors.joining(","));
    assertThat(
            catalog.explain(
                "SELECT 1 FROM t0, t1 WHERE t0.ref = t1.id AND t1.id IN (" + values + ")"))
        .anyMatch(line -> line.startsWith("PREDICATES: ref IN (0, 2, 4, "));
  }

  private static String query(Graph graph, int tables, long seed) {
    List<String> names =
        new ArrayList<>(IntStream.range(0, tables).mapToObj(at -> "t" + at).toList());
    Collections.shuffle(names, new Random(seed));
    return IntStream.range(1, tables)
        .boxed()
        .flatMap(table -> graph.edges(table, tables))
        .collect(
            Collectors.joining(
                " AND ", "SELECT t0.id FROM " + String.join(", ", names) + " WHERE ", ""));
  }
}
