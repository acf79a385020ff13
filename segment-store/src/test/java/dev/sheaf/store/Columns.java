package dev.sheaf.store;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Vector;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Seeded columns of the shapes that each encoding is for, and of shapes that suit none.
public final class Columns {
  private Columns() {}

  public enum IntegerShape {
    CONSTANT,
    ANY_BITS,
    EXTREMES,
    ASCENDING,
    DESCENDING,
    RUNS,
    SPARSE,
    STEPPED,
    FEW_LARGE,
    FEW_VARYING_BITS
  }

  public static long[] integers(IntegerShape shape, int rows, SplittableRandom random) {
    long base = random.nextBoolean() ? 0 : random.nextLong() >> random.nextInt(2, 64);
    int bits = random.nextInt(1, 65);
    long[] few = random.longs(7).toArray();
    long[] extremes = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1, Integer.MIN_VALUE, 127, -128};
    long[] values = new long[rows];
    for (int i = 0; i < rows; i++) {
      long before = i == 0 ? base : values[i - 1];
      values[i] =
          switch (shape) {
            case CONSTANT -> base;
            case ANY_BITS -> base + (random.nextLong() >>> (64 - bits));
            case EXTREMES -> extremes[random.nextInt(extremes.length)];
            case ASCENDING -> before + random.nextInt(1000);
            case DESCENDING -> before - random.nextInt(5);
            case RUNS -> random.nextInt(200) == 0 ? random.nextInt() : before;
            case SPARSE -> random.nextInt(10) == 0 ? random.nextInt(100_000) : base;
            case STEPPED -> base + 1_000_000L * random.nextInt(5000);
            case FEW_LARGE -> few[random.nextInt(few.length)];
            case FEW_VARYING_BITS -> random.nextLong() & 0x4000_0F00_0000_0F01L;
          };
    }
    return values;
  }

  /// Values of a random shape, with no, some, mostly or only NULLs.
  public static List<Value> random(DataType type, int rows, SplittableRandom random) {
    IntegerShape[] shapes = IntegerShape.values();
    long[] seeds = integers(shapes[random.nextInt(shapes.length)], rows, random);
    int style = random.nextInt(4);
    double nullShare = new double[] {0, 0, 0, 0.1, 0.9, 1}[random.nextInt(6)];
    return Arrays.stream(seeds)
        .mapToObj(seed -> random.nextDouble() < nullShare ? Value.NULL : value(type, style, seed))
        .toList();
  }

  public static List<Value> values(Vector vector) {
    return IntStream.range(0, vector.length()).mapToObj(vector::get).toList();
  }

  private static Value value(DataType type, int style, long seed) {
    return switch (type.physical()) {
      case INTEGER ->
          type.isWide() && style > 0
              ? Value.of(BigInteger.valueOf(seed).shiftLeft(20 * style).add(BigInteger.ONE))
              : Value.of(seed);
      case REAL -> Value.of(real(style, seed));
      case BYTES -> Value.of(text(style, seed));
    };
  }

  private static double real(int style, long seed) {
    double[] odd = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, 1e-320};
    return switch (style) {
      case 0 -> (double) (seed % 1_000_000) / 100;
      case 1 -> seed % 50 == 0 ? odd[Math.floorMod(seed / 50, 6)] : (double) (seed % 9999) / 10;
      case 2 -> (float) Math.sqrt(Math.abs((double) seed));
      default -> Math.sin((double) seed);
    };
  }

  private static byte[] text(int style, long seed) {
    String text =
        switch (style) {
          case 0 -> seed % 5 == 0 ? "" : Long.toString(seed % 40, 36);
          case 1 -> "https://example.org/каталог/item?id=" + seed + "&ref=search";
          case 2 -> "x".repeat(70) + seed;
          default -> null;
        };
    if (text != null) {
      return text.getBytes(StandardCharsets.UTF_8);
    }
    byte[] bytes = new byte[Math.floorMod(seed, 90)];
    new SplittableRandom(seed).nextBytes(bytes);
    if (seed % 7 == 0) {
      Arrays.fill(bytes, (byte) (seed % 2));
      Arrays.fill(bytes, 0, bytes.length / 8 * 7, (byte) 0xFF);
    }
    return bytes;
  }
}
