package dev.sheaf.exec.aggregate;

import com.google.common.primitives.Ints;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// All of a group's keys as one number: a position in the space of their [Dimension]s. If that
/// space is small, the number is an index into arrays; otherwise it is a key of one word. Keys that
/// would not fit follow it, in a word each.
final class Packing implements KeyFormat {
  private static final double LARGEST_SPACE = 0x1p62;

  static final int PACKED = -1;

  private final List<Dimension> dimensions;
  private final long[] multipliers;
  private final long slots;

  /// By key: its own word, or [#PACKED].
  private final int[] wordOfKey;

  private final int words;
  private final boolean oneNumber;

  private Packing(List<Dimension> dimensions) {
    this.dimensions = dimensions;
    this.multipliers = new long[dimensions.size()];
    // The largest key goes lowest, so that rows which agree on a small one, such as the day, stay
    // within one part of the arrays.
    List<Integer> keys = new ArrayList<>(IntStream.range(0, dimensions.size()).boxed().toList());
    keys.sort(Comparator.comparingLong(key -> -dimensions.get(key).size()));
    long product = 1;
    for (int key : keys) {
      multipliers[key] = product;
      product *= dimensions.get(key).size();
    }
    this.slots = product;
    this.wordOfKey = new int[dimensions.size()];
    // A position that is always the same is left out.
    int next =
        dimensions.stream().allMatch(each -> each.apart() && !each.nullable())
                && !dimensions.isEmpty()
            ? 0
            : 1;
    for (int key = 0; key < wordOfKey.length; key++) {
      wordOfKey[key] = dimensions.get(key).apart() ? next++ : PACKED;
    }
    this.words = next;
    this.oneNumber = dimensions.stream().noneMatch(Dimension::apart);
  }

  /// Null if the keys are too many even for their NULLs to fit a word.
  ///
  /// @param arraySlots a space larger than this will be hashed, where its size costs nothing, so it
  ///   is stretched to fill the word and will hardly have to change again
  static @Nullable Packing of(List<Dimension> dimensions, long arraySlots) {
    double space = 1;
    double nullableSpace = 1;
    for (Dimension dimension : dimensions) {
      space *= dimension.extent();
      nullableSpace *= dimension.extent() + 1;
    }
    if (space > LARGEST_SPACE) {
      Dimension largest =
          Collections.max(dimensions, Comparator.comparingDouble(Dimension::extent));
      List<Dimension> fewer = new ArrayList<>(dimensions);
      fewer.set(fewer.indexOf(largest), Dimension.apart(largest.nullable()));
      return largest.extent() <= 2 ? null : of(fewer, 0);
    }
    long packed = dimensions.stream().filter(each -> !each.apart()).count();
    if ((space <= (double) arraySlots && packed == dimensions.size())
        || nullableSpace > LARGEST_SPACE) {
      return new Packing(dimensions);
    }
    double factor = Math.pow(LARGEST_SPACE / nullableSpace, 1.0 / Math.max(1, packed));
    return new Packing(dimensions.stream().map(each -> each.stretched(factor)).toList());
  }

  @Override
  public int words() {
    return words;
  }

  long slots() {
    return slots;
  }

  Dimension dimension(int key) {
    return dimensions.get(key);
  }

  /// Whether the position is all there is.
  boolean isOneNumber() {
    return oneNumber;
  }

  /// The word that a key has to itself, or [#PACKED].
  int wordOf(int key) {
    return wordOfKey[key];
  }

  /// Writes the rows' keys for a hash table, word by word. A position is written plus one.
  States encode(List<IntegerVector> keys, int rows, Buffer buffer, Blobs blobs, Kernels kernels) {
    long column = 8L * rows + Memory.SLACK;
    long to = buffer.reserve((words + 1) * column);
    if (!Ints.contains(wordOfKey, 0)) {
      pack(keys, rows, 1, Long.BYTES, to, to + column, kernels);
    }
    for (int key = 0; key < keys.size(); key++) {
      IntegerVector values = keys.get(key);
      long word = to + wordOfKey[key] * column;
      if (word >= to && values.length() != rows) {
        kernels.move().fill(values.isNull(0) ? 0 : values.getLong(0), rows, word, Long.BYTES);
      } else if (word >= to) {
        kernels.move().convert(values.address(), values.width(), rows, 0, word, Long.BYTES);
        setNulls(values, 0, Long.BYTES, word);
      }
    }
    return new States(to, Long.BYTES, column, blobs);
  }

  /// Writes `start` plus each row's position, at a width of 4 or 8 bytes.
  ///
  /// @param scratch room for as much again
  void pack(
      List<IntegerVector> keys,
      int rows,
      long start,
      int width,
      long to,
      long scratch,
      Kernels kernels) {
    long constant = start;
    int lowest = -1;
    for (int key = 0; key < keys.size(); key++) {
      if (keys.get(key).length() != rows) {
        constant += multipliers[key] * offset(key, keys.get(key));
      } else if (multipliers[key] == 1) {
        lowest = key;
      }
    }
    if (lowest < 0) {
      kernels.move().fill(constant, rows, to, width);
    } else {
      offsets(lowest, keys.get(lowest), constant, width, to, kernels);
    }
    for (int key = 0; key < keys.size(); key++) {
      if (key != lowest && keys.get(key).length() == rows && dimensions.get(key).size() > 1) {
        offsets(key, keys.get(key), 0, width, scratch, kernels);
        kernels.pack().addMultiple(scratch, width, rows, multipliers[key], to);
      }
    }
  }

  /// Every position that the keys' bounds allow, or null if there are more than `limit`. The space
  /// must be small enough for arrays.
  int @Nullable [] positionsWithin(List<IntegerVector> keys, int limit) {
    int[] positions = {0};
    for (int key = 0; key < keys.size(); key++) {
      IntegerVector vector = keys.get(key);
      Dimension dimension = dimensions.get(key);
      long values = vector.max() - vector.min() + 1;
      long choices = values + (vector.mayHaveNulls() ? 1 : 0);
      if (choices * positions.length > limit) {
        return null;
      }
      int[] longer = new int[(int) choices * positions.length];
      for (int i = 0; i < longer.length; i++) {
        int choice = i / positions.length;
        long offset =
            choice < values ? vector.min() + choice - dimension.min() : dimension.size() - 1;
        longer[i] = positions[i % positions.length] + (int) (offset * multipliers[key]);
      }
      positions = longer;
    }
    return positions.length <= limit ? positions : null;
  }

  /// One key's values, from positions that are held as longs.
  IntegerVector unpack(int key, long positions, int rows, VectorBuffer into, Kernels kernels) {
    Dimension dimension = dimensions.get(key);
    long multiplier = multipliers[key];
    long size = dimension.size();
    long address = into.reserve(rows, Long.BYTES);
    // Neighbouring positions often share a quotient, which spares the division.
    long floor = 0;
    long ceiling = 0;
    long offset = 0;
    for (int row = 0; row < rows; row++) {
      long position = Memory.getLong(positions + 8L * row);
      if (position < floor || position >= ceiling) {
        long step = multiplier == 1 ? size : multiplier;
        long quotient = position / step;
        floor = quotient * step;
        ceiling = floor + step;
        offset = quotient < size ? quotient : quotient % size;
      }
      Memory.putLong(
          address + 8L * row, dimension.min() + (multiplier == 1 ? position - floor : offset));
    }
    long[] validity =
        dimension.nullable() ? extractNulls(dimension, address, rows, into, kernels) : null;
    return IntegerVector.measured(address, Long.BYTES, rows, validity, kernels);
  }

  private static long @Nullable [] extractNulls(
      Dimension dimension, long address, int rows, VectorBuffer into, Kernels kernels) {
    long[] validity = into.validity(rows);
    kernels.match().between(address, Long.BYTES, rows, dimension.min(), dimension.max(), validity);
    if (Bits.count(validity, rows) == rows) {
      return null;
    }
    // A NULL row must hold a value that its type can, and should not widen the bounds.
    int firstValid = BitSet.valueOf(validity).nextSetBit(0);
    long filler =
        firstValid >= 0 && firstValid < rows ? Memory.getLong(address + 8L * firstValid) : 0;
    for (int row = 0; row < rows; row++) {
      if (!Bits.get(validity, row)) {
        Memory.putLong(address + 8L * row, filler);
      }
    }
    return validity;
  }

  private long offset(int key, IntegerVector constant) {
    Dimension dimension = dimensions.get(key);
    if (constant.isNull(0)) {
      return dimension.size() - 1;
    }
    return dimension.apart() ? 0 : constant.getLong(0) - dimension.min();
  }

  private void offsets(
      int key, IntegerVector vector, long addend, int width, long to, Kernels kernels) {
    Dimension dimension = dimensions.get(key);
    int rows = vector.length();
    if (dimension.apart()) {
      kernels.move().fill(addend, rows, to, width);
    } else {
      kernels
          .move()
          .convert(vector.address(), vector.width(), rows, addend - dimension.min(), to, width);
    }
    setNulls(vector, addend + dimension.size() - 1, width, to);
  }

  private static void setNulls(IntegerVector vector, long value, int width, long to) {
    Bits.forEachClear(
        vector.validity(), vector.length(), row -> Memory.putInteger(to, width, row, value));
  }
}
