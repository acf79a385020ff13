package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.testing.Samples.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MoveKernelsTest extends SampledTest {
  private static final List<PlainMoveKernels> TWINS =
      List.of(Kernels.PLAIN.move(), Kernels.SIMD.move());

  @Property(seed = "1", tries = 600)
  void convert(@ForAll long seed) {
    Samples samples = samples(seed);
    int from = samples.width();
    int to = samples.width();
    int narrower = Math.min(from, to);
    boolean adds = samples.random.nextBoolean();
    // The addend may be far outside the narrower width, so long as values and sums are not.
    long valueBase = adds ? samples.integer(from) / 4 : 0;
    long sumBase = adds ? samples.integer(to) / 4 : 0;
    long[] offsets =
        Arrays.stream(samples.integers(narrower, samples.length()))
            .map(v -> adds ? v / 2 : v)
            .toArray();
    long source = samples.write(Arrays.stream(offsets).map(v -> v + valueBase).toArray(), from);
    for (PlainMoveKernels kernels : TWINS) {
      assertWrites(
          samples,
          to,
          Arrays.stream(offsets).map(v -> v + sumBase).toArray(),
          target -> kernels.convert(source, from, offsets.length, sumBase - valueBase, target, to));
    }
  }

  @Property(seed = "1")
  void fill(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = samples.width();
    long[] expected = new long[samples.length()];
    long value = samples.integer(width);
    Arrays.fill(expected, value);
    for (PlainMoveKernels kernels : TWINS) {
      assertWrites(samples, width, expected, to -> kernels.fill(value, expected.length, to, width));
    }
  }

  @Property(seed = "1")
  void scatterUndoesGather(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = 1 << samples.random.nextInt(5);
    int count = samples.length();
    long[] bytes = samples.integers(1, count * width);
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, samples.random);
    int[] positions = order.stream().mapToInt(Integer::intValue).toArray();
    long[] shuffled = new long[bytes.length];
    Arrays.setAll(shuffled, i -> bytes[positions[i / width] * width + i % width]);
    long ordered = samples.write(bytes, 1);
    long gathered = samples.write(shuffled, 1);
    for (PlainMoveKernels kernels : TWINS) {
      assertWrites(
          samples, 1, shuffled, to -> kernels.gather(ordered, width, positions, count, to));
      assertWrites(samples, 1, bytes, to -> kernels.scatter(gathered, width, positions, count, to));
    }
  }

  @Property(seed = "1")
  void positionsCompressAndExpandFollowTheMask(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = samples.width();
    int count = samples.length();
    long[] values = samples.integers(width, count);
    long[] mask = samples.trimmedMask(count);
    long filler = samples.integer(width);
    int[] set = IntStream.range(0, count).filter(row -> Bits.get(mask, row)).toArray();
    long[] kept = Arrays.stream(set).mapToLong(row -> values[row]).toArray();
    long[] spread =
        IntStream.range(0, count)
            .mapToLong(row -> Bits.get(mask, row) ? values[row] : filler)
            .toArray();
    long all = samples.write(values, width);
    long packed = samples.write(kept, width);
    for (PlainMoveKernels kernels : TWINS) {
      int[] positions = new int[set.length + 16];
      assertThat(Arrays.copyOf(positions, kernels.positions(mask, count, positions)))
          .isEqualTo(set);
      assertWrites(samples, width, kept, to -> kernels.compress(all, width, mask, count, to));
      assertWrites(
          samples, width, spread, to -> kernels.expand(packed, width, mask, count, filler, to));
    }
  }

  /// The kernel may overrun its output, but only within the slack that every buffer has.
  private static void assertWrites(
      Samples samples, int width, long[] expected, LongConsumer kernel) {
    long bytes = (long) expected.length * width;
    long before = samples.allocate(8 + bytes + Memory.SLACK + 8);
    long after = before + 8 + bytes + Memory.SLACK;
    long rubbish = Memory.getLong(before);

    kernel.accept(before + 8);

    assertThat(read(before + 8, width, expected.length)).isEqualTo(expected);
    assertThat(List.of(Memory.getLong(before), Memory.getLong(after))).containsOnly(rubbish);
  }

  @Property(seed = "1")
  void fillRuns(@ForAll long seed) {
    Samples samples = samples(seed);
    int width = samples.width();
    long[] values = samples.integers(width, samples.random.nextInt(1, 40));
    long[] ends = samples.random.longs(values.length, 1, 100).toArray();
    long[] expected =
        IntStream.range(0, values.length)
            .boxed()
            .flatMapToLong(run -> LongStream.range(0, ends[run]).map(_ -> values[run]))
            .toArray();
    Arrays.parallelPrefix(ends, Long::sum);
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
      long to = samples.allocate((long) width * expected.length);
      kernels
          .move()
          .fillRuns(samples.write(values, 8), samples.write(ends, 4), values.length, to, width);
      assertThat(Samples.read(to, width, expected.length)).isEqualTo(expected);
    }
  }
}
