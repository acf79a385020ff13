package dev.sheaf.server.node;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Makes up views and queries over the table of [RandomChanges], and a small table `d` that it
/// joins. A query is mostly a variation of some view, so that many can be answered from one.
final class RandomViews {
  static final String DIMENSION =
      """
      CREATE TABLE d (id INT PRIMARY KEY, label VARCHAR, weight INT);
      INSERT INTO d SELECT n, 'group ' || n % 3, n % 4 FROM generate_series(0, 7) AS s (n)
      """;

  private static final String STAMP =
      "date_add(TIMESTAMP '2026-01-25 20:00:00', INTERVAL (k * 7) HOUR)";
  private static final List<String> SOURCES =
      List.of(
          "t",
          "t",
          "t",
          "t",
          "t",
          "t JOIN d ON id = a",
          "t JOIN d ON id = a",
          "t LEFT JOIN d ON id = a",
          "d LEFT JOIN t ON id = a");
  private static final List<String> KEYS =
      List.of("p", "a", "k % 4", "seq", "a > 4", "date_trunc('day', " + STAMP + ")");
  private static final List<String> COARSER =
      List.of("p + 1", "a % 2", "date_trunc('month', " + STAMP + ")", "k");
  private static final List<String> ADDITIVE =
      List.of(
          "count(*)",
          "count(a)",
          "sum(a)",
          "avg(seq)",
          "sum(a * 2 + k)",
          "sum(CASE WHEN seq > 3 THEN k END)",
          "count(*) FILTER (WHERE a < 5)");
  private static final List<String> OTHERS =
      List.of(
          "min(a)",
          "max(a)",
          "max(seq)",
          "count(DISTINCT k)",
          "count(DISTINCT a - 5)",
          "approx_count_distinct(k)",
          "sum(DISTINCT a)");
  private static final List<String> UNSPLIT = List.of("median(a)");
  private static final List<String> FILTERS =
      List.of(
          "a > 2",
          "a > 5",
          "a IS NULL",
          "p = 1",
          "p < 2",
          "k < 30",
          "k BETWEEN 3 AND 9",
          "seq IN (1, 2, 3)",
          "a <> 3 OR seq = 1");

  private final Random random;
  private final List<Shape> shapes = new ArrayList<>();

  /// With no measures, it selects its keys from each row.
  private record Shape(
      String source, List<String> filters, List<String> keys, List<String> measures) {
    String sql() {
      List<String> items = new ArrayList<>();
      Stream.concat(keys.stream(), measures.stream())
          .forEach(item -> items.add(item + " AS c" + items.size()));
      return "SELECT %s FROM %s%s%s"
          .formatted(
              String.join(", ", items),
              source,
              filters.isEmpty()
                  ? ""
                  : filters.stream().collect(Collectors.joining(") AND (", " WHERE (", ")")),
              measures.isEmpty() || keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
    }
  }

  RandomViews(Random random) {
    this.random = random;
  }

  String create(String name) {
    if (random.nextInt(8) == 0) {
      shapes.add(new Shape("t", List.of(), List.of("a", "k", "p"), List.of()));
      return "ALTER TABLE t ADD ROLLUP " + name + " (a, k, p)";
    }
    String source = pick(SOURCES);
    List<String> keys = some(KEYS, random.nextInt(4));
    if (!source.equals("t")) {
      keys.add("label");
    }
    List<String> measures = some(ADDITIVE, random.nextInt(1, 4));
    if (random.nextBoolean()) {
      measures.addAll(some(random.nextInt(8) == 0 ? UNSPLIT : OTHERS, 2));
    }
    boolean isCopy = !keys.isEmpty() && random.nextInt(6) == 0;
    shapes.add(
        new Shape(
            source, some(FILTERS, random.nextInt(3) / 2), keys, isCopy ? List.of() : measures));
    boolean maySync = source.equals("t") && !measures.containsAll(UNSPLIT);
    String refresh =
        maySync && random.nextInt(4) > 0
            ? "SYNC"
            : pick(List.of("MANUAL", "MANUAL", "ASYNC", "DEFERRED MANUAL"));
    return "CREATE MATERIALIZED VIEW %s REFRESH %s AS %s"
        .formatted(name, refresh, shapes.getLast().sql());
  }

  String query() {
    Shape view = shapes.get(random.nextInt(Math.max(0, shapes.size() - 5), shapes.size()));
    List<String> filters = new ArrayList<>(random.nextInt(10) == 0 ? List.of() : view.filters);
    filters.addAll(some(FILTERS, random.nextInt(4) / 3));
    if (view.measures.isEmpty() && view.keys.getFirst().equals("a")) {
      filters.add("a = " + random.nextInt(10));
    }
    List<String> keys = some(view.keys, random.nextInt(view.measures.isEmpty() ? 1 : 0, 5));
    keys.addAll(some(COARSER, random.nextInt(6) / 5));
    List<String> measures = some(view.measures, random.nextInt(1, 4));
    measures.addAll(some(random.nextBoolean() ? ADDITIVE : OTHERS, random.nextInt(6) / 5));
    String source =
        random.nextInt(8) == 0 && view.source.equals("t") ? "t JOIN d ON id = p" : view.source;
    return new Shape(source, filters, keys, measures).sql();
  }

  String changeDimension() {
    int id = random.nextInt(10);
    return random.nextInt(3) == 0
        ? "DELETE FROM d WHERE id = " + id
        : "INSERT INTO d VALUES (%d, 'group %d', 1)".formatted(id, random.nextInt(3));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<String> some(List<String> choices, int most) {
    List<String> all = new ArrayList<>(choices);
    Collections.shuffle(all, random);
    return new ArrayList<>(all.subList(0, Math.min(most, all.size())));
  }
}
