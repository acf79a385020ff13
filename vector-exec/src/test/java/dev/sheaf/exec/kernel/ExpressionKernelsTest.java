package dev.sheaf.exec.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The arithmetic, comparison and search kernels, each against its plain twin.
class ExpressionKernelsTest {
  private static final int MOST_BYTES = 8 * 1100;
  private static final double[] REALS = {
    0.0, -0.0, 1, -1, 0.1, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY
  };

  private final SplittableRandom random = new SplittableRandom(1);
  private final MemoryBudget budget = new MemoryBudget(1 << 20);
  private final MemoryScope memory = budget.newScope();
  private final long left = memory.newBuffer().reserve(MOST_BYTES);
  private final long right = memory.newBuffer().reserve(MOST_BYTES);
  private final long out = memory.newBuffer().reserve(MOST_BYTES);

  static IntStream lengths() {
    return IntStream.of(0, 1, 2, 7, 15, 17, 31, 33, 63, 64, 65, 127, 129, 1000, 1025);
  }

  @AfterEach
  void close() {
    memory.close();
    budget.close();
  }

  @ParameterizedTest
  @MethodSource("lengths")
  void integers(int count) {
    for (int width : new int[] {1, 2, 4, 8}) {
      for (int i = 0; i < count; i++) {
        long value = random.nextLong();
        Memory.putInteger(left, width, i, value);
        Memory.putInteger(right, width, i, random.nextBoolean() ? value : random.nextLong());
      }
      assertSameMask(
          count, (kernels, mask) -> kernels.compare().less(left, right, width, count, mask));
      assertSameMask(
          count, (kernels, mask) -> kernels.compare().equal(left, right, width, count, mask));

      long[] mask = random.longs(Bits.words(count)).toArray();
      Operand first = Operand.of(left);
      for (Operand second : List.of(Operand.of(right), repeating(random.nextLong(), width))) {
        assertSameIntegers(count, width, kernels -> kernels.add(first, second, width, count, out));
        assertSameIntegers(
            count, width, kernels -> kernels.subtract(second, first, width, count, out));
        assertSameIntegers(
            count, width, kernels -> kernels.multiply(first, second, width, count, out));
        assertSameIntegers(
            count, width, kernels -> kernels.blend(mask, first, second, width, count, out));
      }
    }
    assertSameReals(count, kernels -> kernels.toReals(left, count, 100, out));
  }

  @ParameterizedTest
  @MethodSource("lengths")
  void reals(int count) {
    for (int i = 0; i < count; i++) {
      Memory.putDouble(left + 8L * i, REALS[random.nextInt(REALS.length)]);
      Memory.putDouble(right + 8L * i, REALS[random.nextInt(REALS.length)]);
    }
    assertSameMask(count, (kernels, mask) -> kernels.compare().lessReals(left, right, count, mask));
    assertSameMask(
        count, (kernels, mask) -> kernels.compare().equalReals(left, right, count, mask));

    Operand first = Operand.of(left);
    for (Operand second : List.of(Operand.of(right), repeating(Double.doubleToLongBits(3), 8))) {
      assertSameReals(count, kernels -> kernels.addReals(first, second, count, out));
      assertSameReals(count, kernels -> kernels.subtractReals(first, second, count, out));
      assertSameReals(count, kernels -> kernels.multiplyReals(first, second, count, out));
      assertSameReals(count, kernels -> kernels.divideReals(second, first, count, out));
    }
  }

  @ParameterizedTest
  @MethodSource("lengths")
  void search(int length) {
    for (int attempt = 0; attempt < 200; attempt++) {
      // The letters past the end must not take part in a match.
      String text = letters(length + 8);
      String part = letters(random.nextInt(8));
      Memory.copy(text.getBytes(StandardCharsets.UTF_8), 0, left, text.length());
      for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
        assertThat(
                kernels
                    .search()
                    .indexOf(left, length, part.getBytes(StandardCharsets.UTF_8), part.length()))
            .isEqualTo(text.substring(0, length).indexOf(part));
      }
    }
  }

  private String letters(int count) {
    return random.ints(count, 'a', 'd').mapToObj(Character::toString).collect(Collectors.joining());
  }

  private Operand repeating(long value, int width) {
    long address = memory.newBuffer().reserve(Operand.REPEATED_BYTES);
    Kernels.PLAIN.move().fill(value, Operand.REPEATED_BYTES / width, address, width);
    return Operand.repeating(address);
  }

  private void assertSameIntegers(int count, int width, Consumer<PlainArithmeticKernels> run) {
    assertSame(count, run, row -> Memory.getInteger(out, width, row));
  }

  private void assertSameReals(int count, Consumer<PlainArithmeticKernels> run) {
    assertSame(count, run, row -> Double.doubleToLongBits(Memory.getDouble(out + 8L * row)));
  }

  private void assertSame(int count, Consumer<PlainArithmeticKernels> run, IntToLongFunction read) {
    run.accept(Kernels.PLAIN.arithmetic());
    long[] expected = IntStream.range(0, count).mapToLong(read).toArray();
    Memory.fill(out, MOST_BYTES, (byte) 0x55);
    run.accept(Kernels.SIMD.arithmetic());
    assertThat(IntStream.range(0, count).mapToLong(read).toArray()).isEqualTo(expected);
  }

  private static void assertSameMask(int count, BiConsumer<Kernels, long[]> run) {
    long[] expected = new long[Bits.words(count)];
    long[] actual = new long[Bits.words(count)];
    run.accept(Kernels.PLAIN, expected);
    run.accept(Kernels.SIMD, actual);
    assertThat(actual).isEqualTo(expected);
  }
}
