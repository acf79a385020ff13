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
    int width = samples.width();
    long base = Math.min(samples.integer(width), (Long.MAX_VALUE >> (64 - 8 * width)) - 200);
    long[] values = samples.random.longs(samples.length(), base, base + 200).toArray();
    long[] members = samples.mask(200);
    for (PlainMatchKernels kernels : TWINS) {
      long[] mask = samples.mask(values.length);
      kernels.member(samples.write(values, width), width, values.length, base, members, mask);
      assertMarks(mask, values.length, row -> Bits.get(members, (int) (values[row] - base)));
    }
  }

  private static void assertMarks(long[] mask, int rows, IntPredicate model) {
    boolean[] expected = new boolean[rows];
    IntStream.range(0, rows).forEach(row -> expected[row] = model.test(row));
    assertThat(bitsOf(mask, rows)).isEqualTo(expected);
  }
}
