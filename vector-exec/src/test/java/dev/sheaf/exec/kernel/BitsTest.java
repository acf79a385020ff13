package dev.sheaf.exec.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import java.util.BitSet;
import java.util.function.BiConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BitsTest extends SampledTest {
  private interface Combiner {
    void apply(long[] target, long[] other, int bits);
  }

  @Property(seed = "1")
  void logicAndCountsAgreeWithBitSet(@ForAll long seed) {
    Samples samples = samples(seed);
    int count = samples.length();
    long[] left = samples.mask(count);
    long[] right = samples.mask(count);
    BiConsumer<Combiner, BiConsumer<BitSet, BitSet>> check =
        (actual, model) -> {
          long[] target = left.clone();
          BitSet expected = setOf(left, count);
          actual.apply(target, right, count);
          model.accept(expected, setOf(right, count));
          assertThat(setOf(target, count)).isEqualTo(expected);
          assertThat(Bits.count(target, count)).isEqualTo(expected.cardinality());
          Bits.trim(target, count);
          assertThat(BitSet.valueOf(target)).isEqualTo(expected);
        };
    int to = samples.random.nextInt(count + 1);
    int from = samples.random.nextInt(to + 1);

    check.accept(Bits::and, BitSet::and);
    check.accept(Bits::andNot, BitSet::andNot);
    check.accept(Bits::or, BitSet::or);
    check.accept(
        Bits::orNot,
        (target, other) -> {
          other.flip(0, count);
          target.or(other);
        });
    check.accept((target, _, bits) -> Bits.not(target, bits), (target, _) -> target.flip(0, count));
    check.accept(
        (target, _, bits) -> Bits.fill(target, bits, true), (target, _) -> target.set(0, count));
    check.accept(
        (target, _, _) -> Bits.setRange(target, from, to), (target, _) -> target.set(from, to));
  }

  @Property(seed = "1")
  void slicesAreTheSameOnAndOffTheHeap(@ForAll long seed) {
    Samples samples = samples(seed);
    int from = samples.length();
    int count = samples.length();
    long[] source = samples.mask(from + count);
    long address = samples.allocate(8L * source.length);
    long[] sliced = samples.mask(count);
    long[] loaded = samples.mask(count);

    Bits.slice(source, from, count, sliced);
    Bits.store(source, from + count, address);
    Bits.load(address, from, count, loaded);

    assertThat(setOf(sliced, count)).isEqualTo(BitSet.valueOf(source).get(from, from + count));
    assertThat(setOf(loaded, count)).isEqualTo(setOf(sliced, count));
    assertThat(BitSet.valueOf(Memory.toArray(address, 8 * source.length)))
        .isEqualTo(setOf(source, from + count));
  }

  @Property(seed = "1")
  void gatherAndCompressPickTheSelectedBits(@ForAll long seed) {
    Samples samples = samples(seed);
    int count = samples.length();
    long[] source = samples.mask(count);
    long[] mask = samples.trimmedMask(count);
    int[] positions = BitSet.valueOf(mask).stream().toArray();
    BitSet expected = new BitSet();
    for (int i = 0; i < positions.length; i++) {
      expected.set(i, Bits.get(source, positions[i]));
    }
    long[] gathered = samples.mask(positions.length);
    long[] compressed = samples.mask(positions.length);

    Bits.gather(source, positions, positions.length, gathered);
    Bits.compress(source, mask, count, compressed);

    assertThat(setOf(gathered, positions.length)).isEqualTo(expected);
    assertThat(setOf(compressed, positions.length)).isEqualTo(expected);
  }

  private static BitSet setOf(long[] mask, int count) {
    return BitSet.valueOf(mask).get(0, count);
  }
}
