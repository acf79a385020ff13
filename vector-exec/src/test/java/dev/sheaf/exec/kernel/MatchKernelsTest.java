package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.testing.Samples.bitsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MatchKernelsTest extends SampledTest {
  private static final List<PlainMatchKernels> TWINS =
      List.of(Kernels.PLAIN.match(), Kernels.SIMD.match());

  @Property(seed = "1")
  void between(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = samples.width();
    long[] values = samples.integers(width, samples.length());
    long[] ends = Arrays.stream(samples.integers(width, 2)).sorted().toArray();
    for (PlainMatchKernels kernels : TWINS) {
      long[] mask = samples.mask(values.length);
      kernels.between(samples.write(values, width), width, values.length, ends[0], ends[1], mask);
      assertMarks(mask, values.length, row -> values[row] >= ends[0] && values[row] <= ends[1]);
    }
  }

  @Property(seed = "1")
  void betweenReals(@ForAll long seed) {
    Samples samples = samples(seed);
    double[] values = new double[samples.length()];
    Arrays.setAll(values, _ -> samples.real());
    long address =
        samples.write(Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray(), 8);
    double low = samples.real();
    double high = samples.real();
    for (PlainMatchKernels kernels : TWINS) {
      long[] mask = samples.mask(values.length);
      kernels.betweenReals(address, values.length, low, high, mask);
      assertMarks(mask, values.length, row -> values[row] >= low && values[row] <= high);
    }
  }

  @Property(seed = "1")
  void member(@ForAll long seed) {
    Samples samples = samples(seed);
    int span = 1 + samples.random.nextInt(samples.random.nextBoolean() ? 200 : 20_000);
    int count = samples.length();
    long[] values = samples.random.longs(64L * Bits.words(count), -3, span + 3).toArray();
    Arrays.sort(values, 0, samples.random.nextInt(count + 1));
    long[] members = Arrays.copyOf(samples.mask(span), span / 64 + 1);
    Bits.clear(members, span);
    for (PlainMatchKernels kernels : TWINS) {
      long[] mask = samples.mask(count);
      long scratch = samples.allocate(4L * values.length);
      kernels.member(
          samples.write(values, 4), count, samples.write(members, 8), span, scratch, mask);
      assertMarks(
          mask,
          count,
          row -> values[row] >= 0 && values[row] < span && Bits.get(members, (int) values[row]));
    }
  }

  private static void assertMarks(long[] mask, int rows, IntPredicate model) {
    boolean[] expected = new boolean[rows];
    IntStream.range(0, rows).forEach(row -> expected[row] = model.test(row));
    assertThat(bitsOf(mask, rows)).isEqualTo(expected);
  }

  @Property(seed = "1")
  void hashes(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = samples.width();
    long[] values = samples.integers(width, samples.length());
    long[] before = samples.integers(8, values.length);
    long[] expected = new long[values.length];
    Arrays.setAll(
        expected, row -> PlainHashKernels.extend(before[row], PlainHashKernels.mix(values[row])));
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
      long[] hashes = before.clone();
      kernels.hash().extendAll(samples.write(values, width), width, values.length, hashes);
      assertThat(hashes).isEqualTo(expected);
    }
  }
}
