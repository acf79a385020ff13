package dev.sheaf.exec.kernel;

import static dev.sheaf.exec.kernel.Species.INTS;
import static dev.sheaf.exec.kernel.Species.LONGS;
import static dev.sheaf.exec.kernel.Species.REGISTER_BYTES;
import static jdk.incubator.vector.VectorOperators.ADD;

import dev.sheaf.exec.memory.Memory;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/// Running sums are never receivers, as in [SimdReduceKernels].
final class SimdGroupKernels extends PlainGroupKernels {
  private static final int GROUPS_PER_PASS = 4;

  @Override
  public int maxGroups() {
    return INTS.length() + INTS.length() / 2;
  }

  @Override
  public void count(long groups, int count, int[] wanted, long[] totals) {
    long bytes = 4L * INTS.loopBound(count);
    for (int first = 0; first < wanted.length; first += GROUPS_PER_PASS) {
      sumFour(groups, groups, 0, bytes, wanted, first, totals);
    }
    super.count(groups + bytes, count % INTS.length(), wanted, totals);
  }

  @Override
  public void sum(long groups, long values, int count, int[] wanted, long[] totals) {
    long bytes = 4L * INTS.loopBound(count);
    for (int first = 0; first < wanted.length; first += GROUPS_PER_PASS) {
      sumFour(groups, values, -1, bytes, wanted, first, totals);
    }
    super.sum(groups + bytes, values + bytes, count % INTS.length(), wanted, totals);
  }

  @Override
  public void sumLongs(long groups, long values, int count, int[] wanted, long[] totals) {
    long bytes = 8L * LONGS.loopBound(count);
    for (int first = 0; first < wanted.length; first += GROUPS_PER_PASS) {
      sumFourLongs(groups, values, bytes, wanted, first, totals);
    }
    super.sumLongs(groups + bytes, values + bytes, count % LONGS.length(), wanted, totals);
  }

  private static void sumFourLongs(
      long groups, long values, long bytes, int[] wanted, int first, long[] totals) {
    int last = wanted.length - 1;
    LongVector group0 = LongVector.broadcast(LONGS, wanted[first]);
    LongVector group1 = LongVector.broadcast(LONGS, wanted[Math.min(first + 1, last)]);
    LongVector group2 = LongVector.broadcast(LONGS, wanted[Math.min(first + 2, last)]);
    LongVector group3 = LongVector.broadcast(LONGS, wanted[Math.min(first + 3, last)]);
    LongVector zero = LongVector.zero(LONGS);
    LongVector sum0 = zero;
    LongVector sum1 = zero;
    LongVector sum2 = zero;
    LongVector sum3 = zero;
    for (long at = 0; at < bytes; at += REGISTER_BYTES) {
      LongVector rows = Memory.loadLongs(LONGS, groups + at);
      LongVector lanes = Memory.loadLongs(LONGS, values + at);
      sum0 = zero.blend(lanes, rows.eq(group0)).add(sum0);
      sum1 = zero.blend(lanes, rows.eq(group1)).add(sum1);
      sum2 = zero.blend(lanes, rows.eq(group2)).add(sum2);
      sum3 = zero.blend(lanes, rows.eq(group3)).add(sum3);
    }
    add(totals, first, zero.add(sum0).reduceLanes(ADD));
    add(totals, first + 1, zero.add(sum1).reduceLanes(ADD));
    add(totals, first + 2, zero.add(sum2).reduceLanes(ADD));
    add(totals, first + 3, zero.add(sum3).reduceLanes(ADD));
  }

  /// @param keep -1 to add up the values, or 0 to add up ones in their place
  private static void sumFour(
      long groups, long values, int keep, long bytes, int[] wanted, int first, long[] totals) {
    int last = wanted.length - 1;
    IntVector group0 = IntVector.broadcast(INTS, wanted[first]);
    IntVector group1 = IntVector.broadcast(INTS, wanted[Math.min(first + 1, last)]);
    IntVector group2 = IntVector.broadcast(INTS, wanted[Math.min(first + 2, last)]);
    IntVector group3 = IntVector.broadcast(INTS, wanted[Math.min(first + 3, last)]);
    IntVector zero = IntVector.zero(INTS);
    IntVector sum0 = zero;
    IntVector sum1 = zero;
    IntVector sum2 = zero;
    IntVector sum3 = zero;
    for (long at = 0; at < bytes; at += REGISTER_BYTES) {
      IntVector rows = Memory.loadInts(INTS, groups + at);
      IntVector lanes = Memory.loadInts(INTS, values + at).and(keep).or(keep + 1);
      sum0 = zero.blend(lanes, rows.eq(group0)).add(sum0);
      sum1 = zero.blend(lanes, rows.eq(group1)).add(sum1);
      sum2 = zero.blend(lanes, rows.eq(group2)).add(sum2);
      sum3 = zero.blend(lanes, rows.eq(group3)).add(sum3);
    }
    add(totals, first, zero.add(sum0).reduceLanes(ADD));
    add(totals, first + 1, zero.add(sum1).reduceLanes(ADD));
    add(totals, first + 2, zero.add(sum2).reduceLanes(ADD));
    add(totals, first + 3, zero.add(sum3).reduceLanes(ADD));
  }

  private static void add(long[] totals, int index, long sum) {
    if (index < totals.length) {
      totals[index] += sum;
    }
  }
}
