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
      RowHashes hasher = new RowHashes(kernels);
      long telling = 0;
      for (int from = 0; from < rows; from += Batch.MAX_ROWS) {
        FlatVector part = values.slice(from, Math.min(Batch.MAX_ROWS, rows - from));
        long[] hashes = hasher.of(List.of(part), part.length());
        if (from > 0 && Integer.bitCount(from) == 1) {
          telling = tellingBits(sketch);
        }
        // Picked without a branch, which would be mispredicted.
        int kept = 0;
        for (int row = 0; row < part.length(); row++) {
          long hash = spread(hashes[row]);
          hashes[kept] = hash;
          kept += part.isNull(row) ? 0 : (int) (((hash & telling) - 1) >>> 63);
        }
        for (int i = 0; i < kept; i++) {
          sketch.add(hashes[i]);
        }
      }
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

  /// A register notes how many zeros a hash has after its own bits. It has long since seen any hash
  /// with one of these bits set, so most need not be added.
  private static long tellingBits(UltraLogLog sketch) {
    long perRegister = (long) sketch.getDistinctCountEstimate() >>> REGISTER_BITS;
    int zeros = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(perRegister) - 3);
    return ~(-1L >>> zeros) >>> REGISTER_BITS;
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
