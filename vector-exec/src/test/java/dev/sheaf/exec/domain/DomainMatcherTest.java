package dev.sheaf.exec.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DomainMatcherTest extends SampledTest {
  /// One matcher meets several vectors, so that what it remembers from one is tried on the next.
  @Property(seed = "1", tries = 600)
  void marksTheRowsInTheDomain(@ForAll long seed) {
    Samples samples = samples(seed);
    PhysicalType type = samples.type();
    Domains.Sample sample = Domains.sample(samples.random, samples.values(type));
    DomainMatcher matcher = new DomainMatcher(sample.domain(), type, samples.workspace);
    List<Value> ends = sample.ends();
    for (int round = 0; round < 3; round++) {
      Supplier<Value> others = samples.values(type);
      boolean withEnds = !ends.isEmpty() && samples.random.nextBoolean();
      Samples.Column column =
          samples.column(
              type,
              samples.length(),
              () ->
                  withEnds && samples.random.nextBoolean()
                      ? ends.get(samples.random.nextInt(ends.size()))
                      : others.get());
      long[] mask = samples.mask(Batch.MAX_ROWS);

      matcher.match(column.vector(), mask);

      assertMarks(mask, column.values(), sample);
    }
  }

  @Property(seed = "1", tries = 600)
  void marksOffsetsFromABaseThatMoves(@ForAll long seed) {
    Samples samples = samples(seed);
    long centre = Math.clamp(samples.integer(8), Long.MIN_VALUE + 300, Long.MAX_VALUE - 300);
    Domains.Sample sample =
        Domains.sample(samples.random, () -> Value.of(centre + samples.random.nextInt(-300, 301)));
    DomainMatcher matcher =
        new DomainMatcher(sample.domain(), PhysicalType.INTEGER, samples.workspace);
    for (int round = 0; round < 3; round++) {
      long base = centre + 100 * samples.random.nextLong(-3, 2);
      long[] offsets = samples.random.longs(samples.length(), 0, 201).toArray();
      IntegerVector vector =
          samples.integerVector(offsets, null).tightened(samples.workspace.kernels());
      long[] mask = samples.mask(Batch.MAX_ROWS);

      matcher.matchOffsets(vector, base, mask);

      assertMarks(
          mask,
          Arrays.stream(offsets).mapToObj(offset -> Value.of(base + offset)).toList(),
          sample);
    }
  }

  private static void assertMarks(long[] mask, List<Value> values, Domains.Sample sample) {
    assertThat(
            IntStream.range(0, values.size())
                .filter(row -> Bits.get(mask, row) != sample.model().test(values.get(row)))
                .mapToObj(values::get))
        .as("values marked wrongly for %s", sample.domain())
        .isEmpty();
  }
}
