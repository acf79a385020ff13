package dev.sheaf.exec.testing;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Random values and vectors that favour the awkward cases, with the memory to hold them.
public final class Samples implements AutoCloseable {
  private static final int[] EDGES = {0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512};
  private static final double[] REALS = {
    0.0,
    -0.0,
    1,
    -1,
    0.5,
    Double.MIN_VALUE,
    -Double.MIN_VALUE,
    Double.MAX_VALUE,
    -Double.MAX_VALUE,
    Double.NaN,
    Double.longBitsToDouble(-1),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };
  private static final byte[] LETTERS = {0, 'a', (byte) 0xFF};

  public final SplittableRandom random;
  public final Workspace workspace;
  private final MemoryBudget budget = new MemoryBudget(1 << 30);

  /// A vector, and the values that it stands for.
  public record Column(Vector vector, List<Value> values) {}

  public Samples(long seed) {
    this.random = new SplittableRandom(seed);
    this.workspace =
        new Workspace(budget.newScope(), random.nextBoolean() ? Kernels.SIMD : Kernels.PLAIN);
  }

  public static List<Value> valuesOf(Vector vector) {
    return IntStream.range(0, vector.length()).mapToObj(vector::get).toList();
  }

  public static boolean[] bitsOf(long[] mask, int count) {
    boolean[] bits = new boolean[count];
    for (int bit = 0; bit < count; bit++) {
      bits[bit] = (mask[bit / 64] >> (bit % 64) & 1) == 1;
    }
    return bits;
  }

  public static long[] read(long address, int width, int count) {
    return IntStream.range(0, count).mapToLong(i -> Memory.getInteger(address, width, i)).toArray();
  }

  /// Mostly at or beside a multiple of a register or a word; now and then a full batch.
  public int length() {
    return switch (random.nextInt(30)) {
      case 0 -> Batch.MAX_ROWS - random.nextInt(2);
      case 1, 2, 3, 4, 5, 6, 7, 8 -> random.nextInt(700);
      default -> Math.max(0, EDGES[random.nextInt(EDGES.length)] + random.nextInt(-1, 2));
    };
  }

  public int width() {
    return 1 << random.nextInt(4);
  }

  public PhysicalType type() {
    return PhysicalType.values()[random.nextInt(PhysicalType.values().length)];
  }

  /// An integer of this many bytes: an extreme, a small one or any.
  public long integer(int width) {
    long max = Long.MAX_VALUE >> (64 - 8 * width);
    return switch (random.nextInt(6)) {
      case 0 -> max - random.nextInt(2);
      case 1 -> ~max + random.nextInt(2);
      case 2, 3 -> random.nextInt(-20, 20);
      default -> random.nextLong() >> (64 - 8 * width);
    };
  }

  public long[] integers(int width, int count) {
    return LongStream.generate(() -> integer(width)).limit(count).toArray();
  }

  public double real() {
    return random.nextBoolean()
        ? REALS[random.nextInt(REALS.length)]
        : random.nextInt(-20, 20) / 4.0;
  }

  /// Strings that often share a long prefix, at lengths around those that a view treats apart.
  public byte[] bytes() {
    byte[] bytes = new byte[random.nextInt(random.nextBoolean() ? 15 : 35)];
    Arrays.fill(bytes, (byte) 'a');
    for (int changes = random.nextInt(3); changes > 0 && bytes.length > 0; changes--) {
      bytes[random.nextInt(bytes.length)] = LETTERS[random.nextInt(LETTERS.length)];
    }
    return bytes;
  }

  /// Empty, sparse, even, dense or full, with rubbish past the last bit.
  public long[] mask(int count) {
    double density = new double[] {0, 0.02, 0.5, 0.98, 1}[random.nextInt(5)];
    long[] mask = random.longs((count + 63) / 64).toArray();
    for (int bit = 0; bit < count; bit++) {
      mask[bit / 64] &= ~(1L << bit);
      mask[bit / 64] |= (random.nextDouble() < density ? 1L : 0L) << bit;
    }
    return mask;
  }

  public long[] trimmedMask(int count) {
    long[] mask = mask(count);
    Bits.trim(mask, count);
    return mask;
  }

  /// Unaligned memory, full of rubbish up to the end of its slack.
  public long allocate(long bytes) {
    int shift = random.nextInt(Long.BYTES);
    long address = workspace.newBuffer().reserve(bytes + shift) + shift;
    Memory.fill(address, bytes + Memory.SLACK, (byte) random.nextInt(1, 256));
    return address;
  }

  public long write(long[] values, int width) {
    long address = allocate((long) values.length * width);
    for (int i = 0; i < values.length; i++) {
      Memory.putInteger(address, width, i, values[i]);
    }
    return address;
  }

  /// A source of values, none NULL, that are all of one size if they are integers.
  public Supplier<Value> values(PhysicalType type) {
    int width = 1 << random.nextInt(5);
    return () ->
        switch (type) {
          case REAL -> Value.of(real());
          case BYTES -> Value.of(bytes());
          case INTEGER ->
              width == WideVector.WIDTH && random.nextBoolean()
                  ? Value.ofHalves(random.nextInt(-2, 2), integer(8))
                  : Value.of(integer(Math.min(width, 8)));
        };
  }

  public Column column(PhysicalType type, int rows) {
    return column(type, rows, values(type));
  }

  /// A column in any encoding, with or without NULLs.
  public Column column(PhysicalType type, int rows, Supplier<Value> source) {
    long[] validity = random.nextBoolean() ? null : mask(Math.max(1, rows));
    return switch (random.nextInt(5)) {
      case 0 -> {
        FlatVector single = flat(type, List.of(source.get()), validity);
        Value value =
            validity == null || Bits.get(validity, 0)
                ? single.at(single.address(), 1, null).get(0)
                : Value.NULL;
        yield new Column(new ConstantVector(single, rows), Collections.nCopies(rows, value));
      }
      case 1, 2 -> coded(type, rows, source, validity);
      default -> {
        List<Value> values = Stream.generate(source).limit(rows).toList();
        yield new Column(flat(type, values, validity), withNulls(values, validity));
      }
    };
  }

  /// Integers get any width that holds them, and bounds that may be loose.
  public FlatVector flat(PhysicalType type, List<Value> values, long @Nullable [] validity) {
    int rows = values.size();
    if (type == PhysicalType.REAL) {
      long[] bits =
          values.stream().mapToLong(v -> Double.doubleToRawLongBits(v.asDouble())).toArray();
      return new RealVector(write(bits, Double.BYTES), rows, validity);
    }
    if (type == PhysicalType.BYTES) {
      long views = allocate((long) Views.BYTES * rows);
      ByteArena arena = new ByteArena(workspace.memory());
      for (int row = 0; row < rows; row++) {
        byte[] bytes = values.get(row).asBytes();
        Views.write(views + (long) Views.BYTES * row, bytes, 0, bytes.length, arena);
      }
      return new BytesVector(views, rows, validity);
    }
    if (values.stream().anyMatch(Value.Wide.class::isInstance) || random.nextInt(10) == 0) {
      long[] halves =
          values.stream()
              .map(Value::asBigInteger)
              .flatMapToLong(
                  wide -> LongStream.of(wide.longValue(), wide.shiftRight(64).longValue()))
              .toArray();
      return new WideVector(write(halves, Long.BYTES), rows, validity);
    }
    return integerVector(values.stream().mapToLong(Value::asLong).toArray(), validity);
  }

  public IntegerVector integerVector(long[] values, long @Nullable [] validity) {
    long min = Arrays.stream(values).min().orElse(0);
    long max = Arrays.stream(values).max().orElse(0);
    int width = Math.max(IntegerVector.widthFor(min, max), random.nextBoolean() ? 1 : width());
    long address = write(values, width);
    return random.nextBoolean()
        ? new IntegerVector(address, width, values.length, validity, min, max)
        : IntegerVector.unbounded(address, width, values.length, validity);
  }

  @Override
  public void close() {
    workspace.memory().close();
    budget.close();
  }

  private Column coded(
      PhysicalType type, int rows, Supplier<Value> source, long @Nullable [] validity) {
    boolean sorted = random.nextBoolean();
    int size = random.nextInt(40) == 0 ? Batch.MAX_ROWS + 70 : 1 + random.nextInt(300);
    List<Value> drawn = Stream.generate(source).limit(size).toList();
    List<Value> entries = sorted ? List.copyOf(new TreeSet<>(drawn)) : drawn;
    long[] codes = random.longs(rows, 0, entries.size()).toArray();
    IntegerVector narrow = integerVector(codes, validity);
    IntegerVector bounded =
        new IntegerVector(
            narrow.address(),
            narrow.width(),
            rows,
            validity,
            0,
            Math.min(narrow.max(), entries.size() - 1));
    return new Column(
        new DictionaryVector(new Dictionary(flat(type, entries, null), sorted), bounded),
        withNulls(
            Arrays.stream(codes).mapToObj(code -> entries.get((int) code)).toList(), validity));
  }

  private static List<Value> withNulls(List<Value> values, long @Nullable [] validity) {
    return IntStream.range(0, values.size())
        .mapToObj(row -> validity == null || Bits.get(validity, row) ? values.get(row) : Value.NULL)
        .toList();
  }
}
