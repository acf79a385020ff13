package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.testing.Samples.bitsOf;
import static dev.sheaf.exec.testing.Samples.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/// The kernels that expressions use: arithmetic, comparison and search.
class BinaryKernelsTest extends SampledTest {
  private static final List<Kernels> TWINS = List.of(Kernels.PLAIN, Kernels.SIMD);

  private record Input(Operand operand, long[] values) {}

  @Property(seed = "1")
  void integersWrapAtTheirWidth(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = samples.width();
    int count = samples.length();
    Input left = input(samples, width, count, () -> samples.integer(width));
    Input right = input(samples, width, count, () -> samples.integer(width));
    long to = samples.allocate((long) count * width);
    int unused = 64 - 8 * width;
    Consumer<LongBinaryOperator> assertComputed =
        model ->
            assertThat(read(to, width, count))
                .isEqualTo(
                    IntStream.range(0, count)
                        .mapToLong(
                            i ->
                                model.applyAsLong(left.values[i], right.values[i])
                                    << unused
                                    >> unused)
                        .toArray());
    for (Kernels kernels : TWINS) {
      kernels.arithmetic().add(left.operand, right.operand, width, count, to);
      assertComputed.accept(Long::sum);
      kernels.arithmetic().subtract(left.operand, right.operand, width, count, to);
      assertComputed.accept((a, b) -> a - b);
      kernels.arithmetic().multiply(left.operand, right.operand, width, count, to);
      assertComputed.accept((a, b) -> a * b);

      long[] mask = samples.mask(count);
      kernels.arithmetic().blend(mask, left.operand, right.operand, width, count, to);
      assertThat(read(to, width, count))
          .isEqualTo(
              IntStream.range(0, count)
                  .mapToLong(i -> (Bits.get(mask, i) ? left : right).values[i])
                  .toArray());
    }
  }

  @Property(seed = "1")
  void realsFollowJava(@ForAll long seed) {
    Samples samples = samples(seed);
    int count = samples.length();
    Input left = input(samples, 8, count, () -> Double.doubleToRawLongBits(samples.real()));
    Input right = input(samples, 8, count, () -> Double.doubleToRawLongBits(samples.real()));
    long[] longs = samples.integers(8, count);
    long to = samples.allocate(8L * count);
    Consumer<DoubleBinaryOperator> assertComputed =
        model ->
            assertThat(reals(read(to, 8, count)))
                .isEqualTo(
                    IntStream.range(0, count)
                        .mapToDouble(
                            i ->
                                model.applyAsDouble(
                                    Double.longBitsToDouble(left.values[i]),
                                    Double.longBitsToDouble(right.values[i])))
                        .toArray());
    for (Kernels kernels : TWINS) {
      kernels.arithmetic().addReals(left.operand, right.operand, count, to);
      assertComputed.accept(Double::sum);
      kernels.arithmetic().subtractReals(left.operand, right.operand, count, to);
      assertComputed.accept((a, b) -> a - b);
      kernels.arithmetic().multiplyReals(left.operand, right.operand, count, to);
      assertComputed.accept((a, b) -> a * b);
      kernels.arithmetic().divideReals(left.operand, right.operand, count, to);
      assertComputed.accept((a, b) -> a / b);

      kernels.arithmetic().toReals(samples.write(longs, 8), count, 100, to);
      assertThat(reals(read(to, 8, count)))
          .isEqualTo(Arrays.stream(longs).mapToDouble(value -> (double) value / 100).toArray());
    }
  }

  @Property(seed = "1")
  void comparisonsHaveTheOrderOfSql(@ForAll long seed) {
    Samples samples = samples(seed);
    boolean real = samples.random.nextInt(3) == 0;
    int width = real ? Double.BYTES : samples.width();
    int count = samples.length();
    LongSupplier source =
        () -> real ? Double.doubleToRawLongBits(samples.real()) : samples.integer(width);
    long[] lefts = LongStream.generate(source).limit(count).toArray();
    long[] rights = LongStream.generate(source).limit(count).toArray();
    boolean[] isLess = new boolean[count];
    boolean[] isEqual = new boolean[count];
    for (int i = 0; i < count; i++) {
      // Adding zero turns -0.0 into 0.0, and Double.compare puts NaN last.
      int order =
          real
              ? Double.compare(
                  Double.longBitsToDouble(lefts[i]) + 0.0, Double.longBitsToDouble(rights[i]) + 0.0)
              : Long.compare(lefts[i], rights[i]);
      isLess[i] = order < 0;
      isEqual[i] = order == 0;
    }
    long left = samples.write(lefts, width);
    long right = samples.write(rights, width);
    for (Kernels kernels : TWINS) {
      long[] less = samples.mask(count);
      long[] equal = samples.mask(count);
      if (real) {
        kernels.compare().lessReals(left, right, count, less);
        kernels.compare().equalReals(left, right, count, equal);
      } else {
        kernels.compare().less(left, right, width, count, less);
        kernels.compare().equal(left, right, width, count, equal);
      }
      assertThat(bitsOf(less, count)).isEqualTo(isLess);
      assertThat(bitsOf(equal, count)).isEqualTo(isEqual);
    }
  }

  @Property(seed = "1", tries = 3000)
  void searchFindsTheFirstMatchThatEndsInsideTheText(@ForAll long seed) {
    Samples samples = samples(seed);
    long[] letters = samples.random.longs(90, 'a', 'c').toArray();
    String all =
        Arrays.stream(letters)
            .mapToObj(letter -> Character.toString((int) letter))
            .collect(Collectors.joining());
    int length = samples.random.nextInt(70);
    int start = samples.random.nextInt(length + 1);
    String part = all.substring(start, start + samples.random.nextInt(12));
    for (Kernels kernels : TWINS) {
      assertThat(
              kernels
                  .search()
                  .indexOf(
                      samples.write(letters, 1),
                      length,
                      part.getBytes(StandardCharsets.US_ASCII),
                      part.length()))
          .isEqualTo(all.substring(0, length).indexOf(part));
    }
  }

  private static Input input(Samples samples, int width, int count, LongSupplier source) {
    if (samples.random.nextBoolean()) {
      long[] values = LongStream.generate(source).limit(count).toArray();
      return new Input(Operand.of(samples.write(values, width)), values);
    }
    long[] values = new long[Math.max(count, Operand.REPEATED_BYTES)];
    Arrays.fill(values, source.getAsLong());
    long[] register = Arrays.copyOf(values, Operand.REPEATED_BYTES / width);
    return new Input(Operand.repeating(samples.write(register, width)), values);
  }

  private static double[] reals(long[] bits) {
    return Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
  }
}
