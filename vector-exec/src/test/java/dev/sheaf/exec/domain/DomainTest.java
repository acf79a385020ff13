package dev.sheaf.exec.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DomainTest extends SampledTest {
  @Property(seed = "1", tries = 1000)
  void isTheAlgebraOfSets(@ForAll long seed) {
    Samples samples = samples(seed);
    Supplier<Value> values = samples.values(samples.type());
    Domains.Sample left = Domains.sample(samples.random, values);
    Domains.Sample right = Domains.sample(samples.random, values);
    Domain union = left.domain().union(right.domain());
    Domain intersection = left.domain().intersect(right.domain());
    Domain complement = left.domain().complement();
    List<Value> probes = new ArrayList<>(List.of(Value.NULL));
    probes.addAll(left.ends());
    probes.addAll(right.ends());
    Stream.generate(values).limit(20).forEach(probes::add);

    for (Value probe : probes) {
      boolean inLeft = left.model().test(probe);
      boolean inRight = right.model().test(probe);
      assertThat(
              Stream.of(left.domain(), union, intersection, complement)
                  .map(domain -> domain.contains(probe))
                  .toList())
          .isEqualTo(List.of(inLeft, inLeft || inRight, inLeft && inRight, !inLeft));
    }
    assertThat(complement.complement()).isEqualTo(left.domain());
    assertThat(left.domain().union(complement).isAll()).isTrue();
    assertThat(left.domain().intersect(complement).isNone()).isTrue();
  }

  /// Between small integers every value can be tried, so the answer must be exact.
  @Property(seed = "1", tries = 2000)
  void testsBoundsExactly(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Domains.Sample sample = Domains.sample(random, () -> Value.of(random.nextInt(20)));
    int min = random.nextInt(-2, 22);
    int max = min + random.nextInt(6);
    boolean hasNulls = random.nextBoolean();
    Set<Boolean> outcomes =
        Stream.concat(
                IntStream.rangeClosed(min, max).mapToObj(Value::of),
                Stream.of(Value.NULL).filter(_ -> hasNulls))
            .map(sample.model()::test)
            .collect(Collectors.toSet());

    assertThat(sample.domain().test(new Bounds.Between(Value.of(min), Value.of(max), hasNulls)))
        .isEqualTo(
            outcomes.size() == 2 ? Match.MAYBE : outcomes.contains(true) ? Match.ALL : Match.NONE);
    assertThat(sample.domain().test(Bounds.ALL_NULL))
        .isEqualTo(sample.model().test(Value.NULL) ? Match.ALL : Match.NONE);
  }

  @Example
  void listsItsValuesOnlyUpToTheLimit() {
    Domain domain =
        Domain.of(
            List.of(new Range(Value.of(1), false, Value.of(4), false), Range.point(Value.of(9))),
            true);

    assertThat(domain.values(4))
        .contains(List.of(Value.NULL, Value.of(2), Value.of(3), Value.of(9)));
    assertThat(domain.values(3)).isEmpty();
    assertThat(
            Domain.of(Range.closed(Value.of(Long.MIN_VALUE), Value.of(Long.MAX_VALUE))).values(9))
        .isEmpty();
    assertThat(Domain.of(Range.closed(Value.of("a"), Value.of("b"))).values(9)).isEmpty();
  }
}
