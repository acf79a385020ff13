package dev.sheaf.server.sql;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A few generated tables, the smallest first, whose columns share types and values.
record RandomSchema(List<RandomTable> tables) {
  static final int MOST_ROWS_OF_SMALLEST = 6;

  private static final List<Integer> LARGEST =
      List.of(100, 200, 200, 200, 500, 1000, 1000, 3000, 3000, 3000, 20_000, 60_000);

  static RandomSchema generate(Chance chance) {
    List<Integer> sizes =
        List.of(
            3 + chance.below(MOST_ROWS_OF_SMALLEST - 2),
            chance.oneIn(20) ? 0 : 4 + chance.below(12),
            10 + chance.below(30),
            chance.below(chance.pick(List.of(2, 60, 60, 100, 100, 100, 100, 100, 300, 300))),
            chance.below(chance.pick(LARGEST)));
    List<RandomColumn> pools =
        Stream.generate(() -> RandomColumn.pool(sizes.getLast(), chance)).limit(6).toList();
    return new RandomSchema(
        IntStream.range(0, sizes.size())
            .mapToObj(at -> RandomTable.generate((char) ('a' + at), sizes.get(at), pools, chance))
            .toList());
  }

  List<Relation> relations() {
    return tables.stream()
        .map(
            table ->
                new Relation(
                    table.name(),
                    table.columns(),
                    table.columns().subList(0, 1),
                    table.rows(),
                    false))
        .toList();
  }
}
