package dev.sheaf.exec.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PackKernelsTest extends SampledTest {
  @Example
  void everyBitWidthHasTheDocumentedLayoutAndUnpacks() {
    Samples samples = samples(1);
    for (int width = 1; width <= 8; width *= 2) {
      for (int bits = 1; bits <= 8 * width; bits++) {
        check(samples, width, bits, 1 + bits % 3);
      }
    }
  }

  @Example
  void shufflingPutsEachBitInARowOfItsOwnAndUndoesItself() {
    Samples samples = samples(1);
    long[] values = samples.random.longs(2 * 512).toArray();
    long[] transposed = new long[values.length];
    for (int i = 0; i < values.length; i++) {
      for (int bit = 0; bit < 64; bit++) {
        transposed[i / 512 * 512 + bit * 8 + i % 8] |= (values[i] >>> bit & 1) << (i % 512 / 8);
      }
    }
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
      long address = samples.write(values, 8);
      kernels.pack().shuffleBits(address, 2);
      assertThat(Samples.read(address, 8, values.length)).isEqualTo(transposed);
      kernels.pack().shuffleBits(address, 2);
      assertThat(Samples.read(address, 8, values.length)).isEqualTo(values);
    }
  }

  @Property(seed = "1")
  void decodingArithmeticWrapsAround(@ForAll long seed) {
    Samples samples = samples(seed);
    int count = samples.length();
    int width = samples.random.nextBoolean() ? 4 : 8;
    long[] values = samples.integers(width, count);
    long base = samples.integer(width);
    long step = samples.integer(8);
    long[] scaled = Arrays.stream(values).map(value -> base + step * value).toArray();
    long[] sums = values.clone();
    Arrays.parallelPrefix(sums, Long::sum);
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
      long from = samples.write(values, width);
      long to = samples.allocate(8L * count);

      kernels.pack().scale(from, width, count, base, step, to);
      assertThat(Samples.read(to, width, count))
          .isEqualTo(Samples.read(samples.write(scaled, width), width, count));
      kernels.move().fill(base, count, to, width);
      kernels.pack().addMultiple(samples.write(values, width), width, count, step, to);
      assertThat(Samples.read(to, width, count))
          .isEqualTo(Samples.read(samples.write(scaled, width), width, count));
      kernels.pack().accumulate(from, width, count, base);
      long[] totals = Arrays.stream(sums).map(sum -> sum + base).toArray();
      assertThat(Samples.read(from, width, count))
          .isEqualTo(Samples.read(samples.write(totals, width), width, count));
    }
  }

  private static void check(Samples samples, int width, int bits, int blocks) {
    long[] values =
        samples.random.longs(blocks * 512L).map(value -> value >>> (64 - bits)).toArray();
    long source = samples.write(values, width);
    int packedBytes = blocks * PlainPackKernels.blockBytes(bits);
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
      long packed = samples.allocate(packedBytes);
      long unpacked = samples.allocate((long) values.length * width);

      kernels.pack().pack(source, width, bits, blocks, packed);
      kernels.pack().unpack(packed, width, bits, blocks, unpacked);

      assertThat(BitSet.valueOf(Memory.toArray(packed, packedBytes)))
          .as("%d bits of %d bytes", bits, width)
          .isEqualTo(layout(values, width, bits));
      assertThat(Samples.read(unpacked, width, values.length))
          .isEqualTo(Samples.read(source, width, values.length));
      assertThat(
              IntStream.range(0, values.length)
                  .mapToLong(i -> PlainPackKernels.get(packed, width, bits, i))
                  .toArray())
          .isEqualTo(values);
    }
  }

  /// The layout, a bit at a time.
  private static BitSet layout(long[] values, int width, int bits) {
    int laneBits = 8 * width;
    int lanes = 512 / laneBits;
    BitSet packed = new BitSet();
    for (int i = 0; i < values.length; i++) {
      for (int bit = 0; bit < bits; bit++) {
        int inLane = i % 512 / lanes * bits + bit;
        int row = i / 512 * bits + inLane / laneBits;
        packed.set(
            512 * row + i % lanes * laneBits + inLane % laneBits, (values[i] >>> bit & 1) == 1);
      }
    }
    return packed;
  }
}
