package dev.sheaf.server.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/// Seeded choices.
final class Chance {
  private final SplittableRandom random;

  Chance(long seed) {
    this.random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  long between(long least, long most) {
    return most == Long.MAX_VALUE && least == Long.MIN_VALUE
        ? random.nextLong()
        : most == Long.MAX_VALUE
            ? random.nextLong(least - 1, most) + 1
            : random.nextLong(least, most + 1);
  }

  double fraction() {
    return random.nextDouble();
  }

  boolean oneIn(int times) {
    return below(times) == 0;
  }

  <T> T pick(List<T> items) {
    return items.get(below(items.size()));
  }

  String pick(String... items) {
    return pick(List.of(items));
  }

  /// From one to `most` different items, in any order.
  <T> List<T> some(List<T> items, int most) {
    List<T> shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, 1 + below(Math.min(most, items.size())));
  }
}
