package dev.sheaf.store.statistics;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RowHashes;
import java.util.Arrays;
import java.util.List;

/// Counts distinct values in at most a kilobyte, with a standard error of 2.4%. It is immutable.
/// The sketches of two sets of values merge into that of their union.
@SuppressWarnings("ArrayRecordComponent") // The arrays are never changed, and compare by contents.
public sealed interface DistinctSketch {
  int REGISTER_BITS = 10;
  int MAX_TOKENS = 128;

  /// A token for each value, ascending. It keeps the log entry of a small write small.
  record Few(int[] tokens) implements DistinctSketch {
    @Override
    public boolean equals(Object other) {
      return other instanceof Few(int[] others) && Arrays.equals(tokens, others);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(tokens);
    }
  }

  /// The state of an [UltraLogLog].
  record Many(byte[] registers) implements DistinctSketch {
    @Override
    public boolean equals(Object other) {
      return other instanceof Many(byte[] others) && Arrays.equals(registers, others);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(registers);
    }
  }

  static DistinctSketch empty() {
    return new Few(new int[0]);
  }

  /// NULLs are not counted.
  static DistinctSketch of(FlatVector values, Kernels kernels) {
    int rows = values.length();
    if (rows <= MAX_TOKENS) {
      int[] tokens = new int[rows];
      int count = 0;
      for (int row = 0; row < rows; row++) {
        if (!values.isNull(row)) {
          tokens[count++] = UltraLogLog.computeToken(hash(values, row));
        }
      }
      return ofTokens(tokens, count);
    }
    UltraLogLog sketch = UltraLogLog.create(REGISTER_BITS);
    if (values instanceof IntegerVector integers
        && Long.compareUnsigned(integers.max() - integers.min(), rows / 2) < 0) {
      addEachOnce(integers, sketch);
    } else {
      addAll(values, kernels, sketch);
    }
    return new Many(sketch.getState());
  }

  default long estimate() {
    return switch (this) {
      case Few(int[] tokens) -> tokens.length;
      case Many(byte[] registers) ->
          Math.round(UltraLogLog.wrap(registers).getDistinctCountEstimate());
    };
  }

  default DistinctSketch merge(DistinctSketch other) {
    if (this instanceof Many(byte[] registers)) {
      return new Many(other.addTo(UltraLogLog.wrap(registers.clone())));
    }
    if (this instanceof Few(int[] mine) && other instanceof Few(int[] theirs)) {
      return ofTokens(Ints.concat(mine, theirs), mine.length + theirs.length);
    }
    return other.merge(this);
  }

  private byte[] addTo(UltraLogLog sketch) {
    switch (this) {
      case Few(int[] tokens) -> Arrays.stream(tokens).forEach(sketch::addToken);
      case Many(byte[] registers) -> sketch.add(UltraLogLog.wrap(registers));
    }
    return sketch.getState();
  }

  /// A register notes how many zeros a hash has after its own bits: the most, and whether it has
  /// seen one or two fewer. So these are first gathered as bits, with no branch, and only those
  /// three added.
  private static void addAll(FlatVector values, Kernels kernels, UltraLogLog sketch) {
    RowHashes hasher = new RowHashes(kernels);
    long[] firstOnes = new long[1 << REGISTER_BITS];
    for (int from = 0; from < values.length(); from += Batch.MAX_ROWS) {
      FlatVector part = values.slice(from, Math.min(Batch.MAX_ROWS, values.length() - from));
      long[] hashes = hasher.of(List.of(part), part.length());
      long[] validity = part.validity();
      for (int row = 0, rows = part.length(); row < rows; row++) {
        long hash = spread(hashes[row]);
        long present = validity == null ? 1 : validity[row >>> 6] >>> row & 1;
        firstOnes[(int) (hash >>> -REGISTER_BITS)] |=
            Long.highestOneBit(hash << REGISTER_BITS) & -present;
      }
    }
    for (int register = 0; register < firstOnes.length; register++) {
      for (long ones = firstOnes[register] & 7 * Long.lowestOneBit(firstOnes[register]);
          ones != 0;
          ones &= ones - 1) {
        sketch.add((long) register << -REGISTER_BITS | Long.lowestOneBit(ones) >>> REGISTER_BITS);
      }
    }
  }

  private static void addEachOnce(IntegerVector narrow, UltraLogLog sketch) {
    boolean[] present = new boolean[(int) (narrow.max() - narrow.min()) + 1];
    int firstAbsent = 0;
    for (int from = 0;
        from < narrow.length() && firstAbsent < present.length;
        from += Batch.MAX_ROWS) {
      for (int row = from, end = Math.min(narrow.length(), from + Batch.MAX_ROWS);
          row < end;
          row++) {
        if (!narrow.isNull(row)) {
          present[(int) (narrow.getLong(row) - narrow.min())] = true;
        }
      }
      while (firstAbsent < present.length && present[firstAbsent]) {
        firstAbsent++;
      }
    }
    for (int offset = 0; offset < present.length; offset++) {
      if (present[offset]) {
        sketch.add(spread(Hashes.ofLong(narrow.min() + offset)));
      }
    }
  }

  private static DistinctSketch ofTokens(int[] tokens, int count) {
    Arrays.sort(tokens, 0, count);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (distinct == 0 || tokens[i] != tokens[distinct - 1]) {
        tokens[distinct++] = tokens[i];
      }
    }
    DistinctSketch few = new Few(Arrays.copyOf(tokens, distinct));
    return distinct <= MAX_TOKENS ? few : new Many(few.addTo(UltraLogLog.create(REGISTER_BITS)));
  }

  private static long hash(FlatVector values, int row) {
    return spread(Hashes.ofRow(values, row));
  }

  /// The hash of zero is zero, which a sketch would take for the rarest of values.
  private static long spread(long hash) {
    return hash + 0x9E3779B97F4A7C15L;
  }
}
