package dev.sheaf.exec.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ReduceKernelsTest extends SampledTest {
  private static final List<PlainReduceKernels> TWINS =
      List.of(Kernels.PLAIN.reduce(), Kernels.SIMD.reduce());

  @Property(seed = "1")
  void sumMinAndMax(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = samples.width();
    // One value stands out, so that missing any row would show.
    long[] values = samples.random.longs(1 + samples.length(), -9, 9).toArray();
    values[
            samples.random.nextBoolean()
                ? values.length - 1
                : samples.random.nextInt(values.length)] =
        samples.integer(width);
    assertFolds(samples, values, width);
    assertFolds(samples, samples.integers(width, values.length), width);
  }

  @Example
  void longRunsOfExtremesDoNotOverflowTheLanes() {
    for (int width = 1; width <= 4; width *= 2) {
      long[] values = new long[140_001];
      Arrays.fill(values, -1L << (8 * width - 1));
      assertFolds(samples(0), values, width);
    }
  }

  @Property(seed = "1")
  void sumReals(@ForAll long seed) {
    Samples samples = samples(seed);
    // Quarters add exactly, in any order.
    long[] quarters = samples.integers(4, samples.length());
    long[] bits = Arrays.stream(quarters).map(n -> Double.doubleToLongBits(n / 4.0)).toArray();
    for (PlainReduceKernels kernels : TWINS) {
      assertThat(kernels.sumReals(samples.write(bits, 8), bits.length))
          .isEqualTo(Arrays.stream(quarters).sum() / 4.0);
    }
  }

  @Property(seed = "1")
  void totalsOfAFewGroups(@ForAll long seed) {
    Samples samples = samples(seed);
    long[] groups = samples.random.longs(samples.length(), 0, 12).toArray();
    long[] values = samples.integers(2, groups.length);
    int[] wanted = IntStream.range(0, samples.random.nextInt(1, 12)).map(i -> 11 - i).toArray();
    long[] counts = new long[12];
    long[] sums = new long[12];
    for (int row = 0; row < groups.length; row++) {
      counts[11 - (int) groups[row]]++;
      sums[11 - (int) groups[row]] += values[row];
    }
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
      long ids = samples.write(groups, 4);
      long[] totals = new long[wanted.length];
      kernels.group().count(ids, groups.length, wanted, totals);
      assertThat(totals).isEqualTo(Arrays.copyOf(counts, wanted.length));
      totals = new long[wanted.length];
      kernels.group().sum(ids, samples.write(values, 4), groups.length, wanted, totals);
      assertThat(totals).isEqualTo(Arrays.copyOf(sums, wanted.length));
      totals = new long[wanted.length];
      long large = samples.write(Arrays.stream(values).map(value -> value << 32).toArray(), 8);
      kernels.group().sumLongs(samples.write(groups, 8), large, groups.length, wanted, totals);
      assertThat(totals)
          .isEqualTo(Arrays.stream(sums, 0, wanted.length).map(sum -> sum << 32).toArray());
    }
  }

  private static void assertFolds(Samples samples, long[] values, int width) {
    long address = samples.write(values, width);
    LongSummaryStatistics model = Arrays.stream(values).summaryStatistics();
    for (PlainReduceKernels kernels : TWINS) {
      assertThat(kernels.sum(address, width, values.length)).isEqualTo(model.getSum());
      assertThat(kernels.min(address, width, values.length)).isEqualTo(model.getMin());
      assertThat(kernels.max(address, width, values.length)).isEqualTo(model.getMax());
    }
  }
}
