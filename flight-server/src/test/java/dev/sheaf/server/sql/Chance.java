package dev.sheaf.server.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Seeded choices. Generators make the first alternative the simplest, and a FALSE from [#oneIn]
/// simpler than a TRUE, so that a query shrinks as its choices go to zero.
class Chance {
  private final SplittableRandom random;

  Chance(long seed) {
    this.random = new SplittableRandom(seed);
  }

  /// From zero up to the bound, which is left out.
  long draw(long bound) {
    return random.nextLong(bound);
  }

  /// Marks the choices of one part of a query, which can then be shrunk by itself.
  <T> T part(String kind, Supplier<T> generator) {
    return generator.get();
  }

  /// A part that is there one time in so many, and is otherwise no text.
  final String maybe(String kind, int times, Supplier<String> generator) {
    return part(kind, () -> oneIn(times) ? generator.get() : "");
  }

  /// From one to `most` parts.
  final <T> List<T> parts(String kind, int most, Supplier<T> generator) {
    return Stream.generate(() -> part(kind, generator)).limit(1 + below(most)).toList();
  }

  final int below(int bound) {
    return (int) draw(bound);
  }

  final long between(long least, long most) {
    long count = most - least + 1;
    return count > 0 ? least + draw(count) : Math.clamp(random.nextLong(), least, most);
  }

  final double fraction() {
    return draw(1L << 53) / (double) (1L << 53);
  }

  final boolean oneIn(int times) {
    return below(times) == times - 1;
  }

  final <T> T pick(List<T> items) {
    return items.get(below(items.size()));
  }

  final String pick(String... items) {
    return pick(List.of(items));
  }

  /// From one to `most` different items, in any order.
  final <T> List<T> some(List<T> items, int most) {
    List<T> rest = new ArrayList<>(items);
    return Stream.generate(() -> rest.remove(below(rest.size())))
        .limit(1 + below(Math.min(most, items.size())))
        .toList();
  }
}
