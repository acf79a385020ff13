package dev.sheaf.exec.domain;

import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Random domains, each with a model that says directly which values it has.
final class Domains {
  record Sample(Domain domain, Predicate<Value> model, List<Value> ends) {}

  private Domains() {}

  static Sample sample(SplittableRandom random, Supplier<Value> values) {
    List<Range> ranges = new ArrayList<>();
    List<Predicate<Value>> models = new ArrayList<>();
    List<Value> ends = new ArrayList<>();
    boolean points = random.nextInt(3) == 0;
    for (int left = random.nextInt(points ? 40 : 4); left > 0; left--) {
      Value low = !points && random.nextInt(5) == 0 ? Value.NULL : values.get();
      Value high = points ? low : random.nextInt(5) == 0 ? Value.NULL : values.get();
      boolean withLow = points || random.nextBoolean();
      boolean withHigh = points || random.nextBoolean();
      ranges.add(new Range(low, withLow, high, withHigh));
      models.add(
          value ->
              (low.isNull() || value.compareTo(low) >= (withLow ? 0 : 1))
                  && (high.isNull() || value.compareTo(high) <= (withHigh ? 0 : -1)));
      Stream.of(low, high).filter(end -> !end.isNull()).forEach(ends::add);
    }
    boolean withNull = random.nextBoolean();
    return new Sample(
        Domain.of(ranges, withNull),
        value -> value.isNull() ? withNull : models.stream().anyMatch(model -> model.test(value)),
        ends);
  }
}
