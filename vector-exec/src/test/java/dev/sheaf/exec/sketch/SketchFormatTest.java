package dev.sheaf.exec.sketch;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import com.google.common.collect.Comparators;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.text.TextBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SketchFormatTest {
  @Test
  void storedBytesNeverChange() {
    TextBuilder hll = Hll.appendHash(Hll.start(new TextBuilder(), false), Hll.hash(0));
    Bitmap run = new Bitmap();
    LongStream.range(0, 40).forEach(value -> run.add((1L << 32) + value));

    assertThat(hex(hll)).isEqualTo("0100" + "afcd1d7b39a820e2");
    assertThat(hex(Bitmaps.appendSingle(new TextBuilder(), 258)))
        .isEqualTo("0100" + "0201000000000000");
    assertThat(hex(Bitmaps.append(new TextBuilder(), run)))
        .isEqualTo(
            "0101"
                + "2800000000000000"
                + "01000000"
                + "0f000000"
                + "3b3000000100002700010000002700");
  }

  @Property(tries = 10, seed = "1")
  void estimatesAreThoseOfALibrary(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    HyperLogLog library = HyperLogLog.create(14);
    long estimate =
        NestedValues.inScratch(
            workspace -> {
              long left = workspace.newBuffer().reserveZeroed(2L * Hll.REGISTERS);
              for (int count = random.nextInt(1000, 200_000); count > 0; count--) {
                long hash =
                    random.nextLong() & (count % 1000 == 0 ? -1L << random.nextInt(51) : -1);
                library.add(hash);
                Hll.addToRegisters(left + (count % 2L) * Hll.REGISTERS, hash);
              }
              Hll.mergeRegisters(left, left + Hll.REGISTERS);
              return Hll.estimate(left);
            });

    // The library also corrects a bias of about one part in the number of registers.
    assertThat((double) estimate)
        .isCloseTo(library.getDistinctCountEstimate(), within(1 + 2.0 * estimate / Hll.REGISTERS));
  }

  @Property(tries = 200, seed = "2")
  void bitmapsAreSetsOfUnsignedLongs(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    NavigableSet<Long> left = randomSet(random);
    NavigableSet<Long> right = randomSet(random);
    List<Long> sorted = List.copyOf(left);
    int from = random.nextInt(left.size() + 1);
    int to = random.nextInt(from, left.size() + 1);
    long probe = randomValue(random, 300);

    assertThat(valuesOf(of(left).and(of(right))))
        .containsExactlyElementsOf(left.stream().filter(right::contains).toList());
    assertThat(valuesOf(of(left).xor(of(right)).andNot(of(left))))
        .containsExactlyElementsOf(right.stream().filter(each -> !left.contains(each)).toList());
    assertThat(valuesOf(of(left).keepRanks(from, to))).isEqualTo(sorted.subList(from, to));
    assertThat(of(left).rankOf(probe)).isEqualTo(left.headSet(probe).size());
    assertThat(valuesOf(requireNonNull(PeerBitmaps.read(PeerBitmaps.write(of(left))))))
        .isEqualTo(sorted);
    byte[] bytes = stored(of(left));
    assertThat(offHeap(bytes, Bitmaps::isValid)).isTrue();
    assertThat(valuesOf(offHeap(bytes, Bitmaps::read))).isEqualTo(sorted);
    boolean found = offHeap(bytes, (at, length) -> Bitmaps.contains(at, length, probe));
    assertThat(found).isEqualTo(left.contains(probe));
    long common =
        offHeap(
            bytes,
            (at, length) ->
                offHeap(
                    stored(of(right)),
                    (other, size) -> Bitmaps.countCommon(at, length, other, size)));
    assertThat(common).isEqualTo(left.stream().filter(right::contains).count());
  }

  @Property(tries = 1500, seed = "3")
  void damagedBitmapsAreRefusedOrSound(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Bitmap original = of(randomSet(random));
    byte[] bytes = damaged(stored(original), random);

    if (offHeap(bytes, Bitmaps::isValid)) {
      assertSound(offHeap(bytes, Bitmaps::read), offHeap(bytes, Bitmaps::count));
    }
    Bitmap imported = PeerBitmaps.read(damaged(PeerBitmaps.write(original), random));
    if (imported != null) {
      assertSound(imported, imported.count());
    }
  }

  private static void assertSound(Bitmap bitmap, long count) {
    List<Long> values = valuesOf(bitmap);
    assertThat(values.size()).isEqualTo(count);
    assertThat(Comparators.isInStrictOrder(values, Long::compareUnsigned)).isTrue();
  }

  private static byte[] damaged(byte[] bytes, SplittableRandom random) {
    if (random.nextInt(4) == 0) {
      return Arrays.copyOf(bytes, random.nextInt(bytes.length + 9));
    }
    bytes[random.nextInt(Math.min(bytes.length, random.nextBoolean() ? 40 : 9999))] ^=
        (byte) (1 << random.nextInt(8));
    return bytes;
  }

  private static NavigableSet<Long> randomSet(SplittableRandom random) {
    NavigableSet<Long> values = new TreeSet<>(Long::compareUnsigned);
    int range = random.nextBoolean() ? 300 : 60_000;
    for (int count = random.nextInt(new int[] {3, 50, 3000}[random.nextInt(3)]);
        count > 0;
        count--) {
      values.add(randomValue(random, range));
    }
    return values;
  }

  private static long randomValue(SplittableRandom random, int range) {
    long[] bases = {0, 0, (1L << 31) - 100, (1L << 32) - 100, Long.MAX_VALUE - 100, -range};
    return bases[random.nextInt(bases.length)] + random.nextInt(range);
  }

  private static Bitmap of(Set<Long> values) {
    Bitmap bitmap = new Bitmap();
    values.forEach(bitmap::add);
    return bitmap;
  }

  private static List<Long> valuesOf(Bitmap bitmap) {
    List<Long> values = new ArrayList<>();
    bitmap.forEach(values::add);
    return values;
  }

  private static byte[] stored(Bitmap bitmap) {
    TextBuilder out = Bitmaps.append(new TextBuilder(), bitmap);
    return Arrays.copyOf(out.bytes(), out.length());
  }

  private static String hex(TextBuilder built) {
    return HexFormat.of().formatHex(built.bytes(), 0, built.length());
  }

  private static <T> T offHeap(byte[] bytes, BiFunction<Long, Integer, T> work) {
    return NestedValues.inScratch(
        workspace -> {
          long address = workspace.newBuffer().reserve(bytes.length);
          Memory.copy(bytes, 0, address, bytes.length);
          return work.apply(address, bytes.length);
        });
  }
}
