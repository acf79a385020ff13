package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Set;

/// The exact sum of integers or decimals, of which nearly every update touches one word.
///
///     word 0     the low 63 bits, signed, shifted left; the lowest bit tells that there is a value
///     word 1     only for types past 16 bits: how many times 2^63 to add to that
///     words 2-4  only for types past 64 bits: the 192-bit sum of the values that came that wide
final class IntegerSum implements Accumulator.Reducing {
  private static final long LARGEST_DIRECT = (1L << 62) - 1;

  /// So that an int holds the sum of at least 256 values.
  private static final long LARGEST_TALLIED = Integer.MAX_VALUE / 256;

  private static final int WIDE_WORDS = 3;

  private final boolean takesWide;
  private final boolean takesTiny;
  private final DataType type;
  private final Kernels kernels;
  private final VectorBuffer flat;
  private final VectorBuffer resized;
  private final Buffer widenedGroups;

  IntegerSum(DataType argument, DataType type, Workspace workspace) {
    this.takesWide = argument.isWide();
    this.takesTiny =
        Set.of(TypeKind.BOOLEAN, TypeKind.TINYINT, TypeKind.SMALLINT).contains(argument.kind());
    this.type = type;
    this.kernels = workspace.kernels();
    this.flat = workspace.newVectorBuffer();
    this.resized = workspace.newVectorBuffer();
    this.widenedGroups = workspace.newBuffer();
  }

  @Override
  public int words() {
    return takesTiny ? 1 : takesWide ? 2 + WIDE_WORDS : 2;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    FlatVector vector = flat.flatten(values.column(0));
    Tally tally = groups.tally();
    if (tally != null && vector instanceof IntegerVector integers && isTalliable(integers, tally)) {
      long[] sums =
          fits(integers, LARGEST_TALLIED)
              ? sumInts(groups, tally, resized.resize(integers, Integer.BYTES))
              : sumLongs(groups, tally, resized.resize(integers, Long.BYTES));
      for (int i = 0; i < sums.length; i++) {
        addSmall(states, tally.groups()[i], sums[i]);
      }
      return;
    }
    if (vector instanceof IntegerVector integers && fits(integers, LARGEST_DIRECT)) {
      addSmall(states, groups, resized.resize(integers, Long.BYTES).address());
      return;
    }
    for (int row = 0; row < groups.count(); row++) {
      addRow(states, groups.get(row), vector, row);
    }
  }

  @Override
  public void add(States states, int group, Batch values) {
    FlatVector vector = flat.flatten(values.column(0));
    int rows = vector.length();
    if (vector instanceof IntegerVector integers && fits(integers, Long.MAX_VALUE / rows)) {
      addLong(states, group, kernels.reduce().sum(integers.address(), integers.width(), rows));
      return;
    }
    for (int row = 0; row < rows; row++) {
      addRow(states, group, vector, row);
    }
  }

  @Override
  public void merge(States into, Groups targets, States from, Groups sources) {
    for (int i = 0; i < targets.count(); i++) {
      int source = sources.get(i);
      int target = targets.get(i);
      if (hasValue(from, source)) {
        addSmall(into, target, small(from, source));
        if (!isSmall(from, source)) {
          mergeUpperWords(into, target, from, source);
        }
      }
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results = new Results(into, groups.count());
    for (int i = 0; i < groups.count(); i++) {
      int group = groups.get(i);
      if (!hasValue(states, group)) {
        results.setNull(i);
      } else if (isSmall(states, group)) {
        results.set(i, small(states, group));
      } else {
        results.set(i, total(states, group), type, "sum");
      }
    }
    return results.asIntegers(kernels);
  }

  /// Whether [#small] is the whole sum.
  boolean isSmall(States states, int group) {
    long upper = 0;
    for (int word = 1; word < words(); word++) {
      upper |= Memory.getLong(states.at(group, word));
    }
    return upper == 0;
  }

  static long small(States states, int group) {
    return Memory.getLong(states.at(group, 0)) >> 1;
  }

  BigInteger total(States states, int group) {
    ByteBuffer wide = ByteBuffer.allocate(WIDE_WORDS * Long.BYTES);
    for (int word = words() - 1; word >= 2; word--) {
      wide.putLong(Memory.getLong(states.at(group, word)));
    }
    return BigInteger.valueOf(takesTiny ? 0 : Memory.getLong(states.at(group, 1)))
        .shiftLeft(63)
        .add(BigInteger.valueOf(small(states, group)))
        .add(new BigInteger(wide.array()));
  }

  private static boolean hasValue(States states, int group) {
    return Memory.getLong(states.at(group, 0)) != 0;
  }

  private static boolean fits(IntegerVector integers, long magnitude) {
    return integers.min() >= -magnitude && integers.max() <= magnitude;
  }

  /// A register holds half as many longs as ints, so they pay for half as many groups.
  private boolean isTalliable(IntegerVector integers, Tally tally) {
    return fits(integers, LARGEST_TALLIED)
        || (fits(integers, LARGEST_DIRECT / Batch.MAX_ROWS)
            && 2 * tally.groups().length <= kernels.group().maxGroups());
  }

  private long[] sumLongs(Groups groups, Tally tally, IntegerVector longs) {
    long[] sums = new long[tally.groups().length];
    long wideGroups = widenedGroups.reserve(8L * groups.count());
    kernels
        .move()
        .convert(groups.address(), Integer.BYTES, groups.count(), 0, wideGroups, Long.BYTES);
    kernels.group().sumLongs(wideGroups, longs.address(), groups.count(), tally.groups(), sums);
    return sums;
  }

  private long[] sumInts(Groups groups, Tally tally, IntegerVector ints) {
    long[] sums = new long[tally.groups().length];
    long magnitude = Math.max(1, Math.max(-ints.min(), ints.max()));
    int step = Integer.highestOneBit((int) (Integer.MAX_VALUE / magnitude));
    for (int row = 0; row < groups.count(); row += step) {
      int count = Math.min(step, groups.count() - row);
      kernels
          .group()
          .sum(groups.address() + 4L * row, ints.address() + 4L * row, count, tally.groups(), sums);
    }
    return sums;
  }

  private void mergeUpperWords(States into, int target, States from, int source) {
    Count.increase(into.at(target, 1), Memory.getLong(from.at(source, 1)));
    if (takesWide) {
      addWide(
          into,
          target,
          Memory.getLong(from.at(source, 2)),
          Memory.getLong(from.at(source, 3)),
          Memory.getLong(from.at(source, 4)));
    }
  }

  private static void addRow(States states, int group, FlatVector vector, int row) {
    if (vector instanceof WideVector wide) {
      addSmall(states, group, 0);
      addWide(states, group, wide.low(row), wide.high(row), wide.high(row) >> 63);
    } else {
      addLong(states, group, ((IntegerVector) vector).getLong(row));
    }
  }

  private static void addSmall(States states, Groups groups, long values) {
    for (int row = 0; row < groups.count(); row++) {
      addSmall(states, groups.get(row), Memory.getLong(values + 8L * row));
    }
  }

  /// `value` fits 63 bits.
  private static void addSmall(States states, int group, long value) {
    long word = states.at(group, 0);
    long before = Memory.getLong(word);
    long after = before + (value << 1);
    if (((before ^ after) & (value ^ after)) < 0) {
      Count.increase(states.at(group, 1), value < 0 ? -1 : 1);
    }
    Memory.putLong(word, after | 1);
  }

  private static void addLong(States states, int group, long value) {
    long low = (value << 1) >> 1;
    addSmall(states, group, low);
    if (low != value) {
      Count.increase(states.at(group, 1), (value >> 63) - (low >> 63));
    }
  }

  private static void addWide(States states, int group, long low, long middle, long high) {
    long carry = addWithCarry(states.at(group, 2), low, 0);
    addWithCarry(states.at(group, 4), high, addWithCarry(states.at(group, 3), middle, carry));
  }

  private static long addWithCarry(long word, long value, long carry) {
    long before = Memory.getLong(word);
    long after = before + value + carry;
    Memory.putLong(word, after);
    return ((before & value) | ((before | value) & ~after)) >>> 63;
  }
}
