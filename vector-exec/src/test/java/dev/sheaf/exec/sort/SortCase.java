package dev.sheaf.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.RowWindow;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Random rows and keys, full of ties and extremes, and the order that they should come in. The
/// last column is each row's position, and is never a key.
public record SortCase(List<DataType> types, List<List<Value>> rows, List<SortKey> keys) {
  private static final List<DataType> TYPES =
      List.of(DataType.BIGINT, DataType.DOUBLE, DataType.VARBINARY, DataType.decimal(38, 0));
  private static final double[] ODD_REALS = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, -1
  };
  private static final long[] ODD_LONGS = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1, 1};
  private static final byte[] ALPHABET = {0, 1, 'a', (byte) 0xFF};

  static SortCase random(Random random, int rowCount) {
    List<DataType> types = new ArrayList<>();
    List<Supplier<Value>> columns = new ArrayList<>();
    List<SortKey> keys = new ArrayList<>();
    for (int i = 0, count = 1 + random.nextInt(4); i < count; i++) {
      types.add(TYPES.get(random.nextInt(TYPES.size())));
      columns.add(column(types.getLast(), random));
      keys.add(new SortKey(i, random.nextBoolean(), random.nextBoolean()));
    }
    Collections.shuffle(keys, random);
    types.add(DataType.INT);
    List<List<Value>> rows = new ArrayList<>();
    for (int i = 0; i < rowCount; i++) {
      rows.add(new ArrayList<>(columns.stream().map(Supplier::get).toList()));
    }
    SortCase result = new SortCase(types, rows, keys.subList(0, 1 + random.nextInt(keys.size())));
    switch (random.nextInt(6)) {
      case 0 -> rows.sort(result.order());
      case 1 -> rows.sort(result.order().reversed());
      default -> {}
    }
    for (int i = 0; i < rowCount; i++) {
      rows.get(i).add(Value.of(i));
    }
    return result;
  }

  Comparator<List<Value>> order() {
    return orderOf(keys);
  }

  public static Comparator<List<Value>> orderOf(List<SortKey> keys) {
    Comparator<List<Value>> order = (_, _) -> 0;
    for (SortKey key : keys) {
      Comparator<Value> values =
          key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
      order =
          order
              .thenComparing(row -> row.get(key.column()).isNull() != key.nullsFirst())
              .thenComparing(row -> row.get(key.column()), values);
    }
    return order;
  }

  /// Ties keep their order.
  List<List<Value>> sorted() {
    return rows.stream().sorted(order()).toList();
  }

  /// Ties may come in any order, so each row must be one of the input's, come once, and have the
  /// keys that belong at its place.
  void assertIsWindow(List<List<Value>> actual, RowWindow window) {
    List<List<Value>> expected =
        sorted().stream().skip(window.offset()).limit(window.count()).toList();
    assertThat(actual.size()).isEqualTo(expected.size());
    Comparator<List<Value>> order = order();
    BitSet seen = new BitSet();
    for (int i = 0; i < actual.size(); i++) {
      List<Value> row = actual.get(i);
      int position = (int) row.getLast().asLong();
      if (seen.get(position)
          || !row.equals(rows.get(position))
          || order.compare(row, expected.get(i)) != 0) {
        throw new AssertionError(
            "Row %d by %s is %s, not %s".formatted(i, keys, row, expected.get(i)));
      }
      seen.set(position);
    }
  }

  private static Supplier<Value> column(DataType type, Random random) {
    Supplier<Value> fresh = values(type, random);
    List<Value> pool =
        Stream.generate(fresh).limit(1 + random.nextInt(1 << random.nextInt(9))).toList();
    boolean pooled = random.nextInt(3) > 0;
    double nulls = new double[] {0, 0, 0, 0.01, 0.3, 0.99}[random.nextInt(6)];
    return () -> {
      if (random.nextDouble() < nulls) {
        return Value.NULL;
      }
      return pooled ? pool.get(random.nextInt(pool.size())) : fresh.get();
    };
  }

  private static Supplier<Value> values(DataType type, Random random) {
    int shift = random.nextInt(64);
    boolean odd = random.nextInt(3) == 0;
    if (type.isWide()) {
      return () ->
          Value.of(BigInteger.valueOf(random.nextLong() >> shift).shiftLeft(random.nextInt(60)));
    }
    String prefix = "common/".repeat(random.nextInt(4));
    return switch (type.physical()) {
      case INTEGER ->
          () ->
              Value.of(
                  odd && random.nextBoolean()
                      ? ODD_LONGS[random.nextInt(ODD_LONGS.length)]
                      : random.nextLong() >> shift);
      case REAL ->
          () ->
              Value.of(
                  odd && random.nextBoolean()
                      ? ODD_REALS[random.nextInt(ODD_REALS.length)]
                      : random.nextGaussian());
      case BYTES ->
          () -> {
            int kept = odd ? random.nextInt(prefix.length() + 1) : prefix.length();
            byte[] bytes =
                Arrays.copyOf(
                    prefix.getBytes(StandardCharsets.UTF_8), kept + random.nextInt(1 + shift / 2));
            for (int i = kept; i < bytes.length; i++) {
              bytes[i] = random.nextInt(4) == 0 ? ALPHABET[random.nextInt(ALPHABET.length)] : 0;
            }
            return Value.of(bytes);
          };
    };
  }
}
