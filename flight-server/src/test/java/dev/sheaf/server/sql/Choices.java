package dev.sheaf.server.sql;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a generator chose for one part of a query, and for the parts inside it.
record Choices(String kind, List<Long> draws, List<Choices> parts) {
  static Choices none(String kind) {
    return new Choices(kind, new ArrayList<>(), new ArrayList<>());
  }

  /// Makes choices and writes them down. Given earlier choices it repeats those, and then chooses
  /// zero, so that any choices at all give a valid query.
  static final class Recorder extends Chance {
    private Choices written = none("");
    private @Nullable Choices repeated;

    Recorder(long seed, @Nullable Choices repeated) {
      super(seed);
      this.repeated = repeated;
    }

    Choices choices() {
      return written;
    }

    @Override
    long draw(long bound) {
      long drawn =
          repeated == null
              ? super.draw(bound)
              : Math.min(bound - 1, Iterables.get(repeated.draws, written.draws.size(), 0L));
      written.draws.add(drawn);
      return drawn;
    }

    @Override
    <T> T part(String kind, Supplier<T> generator) {
      Choices outerWritten = written;
      Choices outerRepeated = repeated;
      if (repeated != null) {
        repeated = Iterables.get(repeated.parts(kind), written.parts(kind).size(), none(kind));
      }
      written = none(kind);
      outerWritten.parts.add(written);
      T result = generator.get();
      written = outerWritten;
      repeated = outerRepeated;
      return result;
    }
  }

  /// Choices that differ by one simplification, the boldest first.
  List<Choices> simpler() {
    List<Choices> simpler = new ArrayList<>(List.of(none(kind)));
    nearest(kind).forEach(simpler::add);
    for (int at = 0; at < draws.size(); at++) {
      if (draws.get(at) > 0) {
        simpler.add(new Choices(kind, with(draws, at, 0L), parts));
      }
    }
    for (int at = 0; at < parts.size(); at++) {
      List<Choices> fewer = new ArrayList<>(parts);
      fewer.remove(at);
      simpler.add(new Choices(kind, draws, fewer));
      for (Choices part : parts.get(at).simpler()) {
        simpler.add(new Choices(kind, draws, with(parts, at, part)));
      }
    }
    return simpler;
  }

  private List<Choices> parts(String wanted) {
    return parts.stream().filter(part -> part.kind.equals(wanted)).toList();
  }

  private Stream<Choices> nearest(String wanted) {
    return parts.stream()
        .flatMap(part -> part.kind.equals(wanted) ? Stream.of(part) : part.nearest(wanted));
  }

  private static <T> List<T> with(List<T> list, int at, T item) {
    List<T> changed = new ArrayList<>(list);
    changed.set(at, item);
    return changed;
  }
}
