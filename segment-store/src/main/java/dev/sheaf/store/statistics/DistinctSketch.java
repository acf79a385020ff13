package dev.sheaf.store.statistics;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import java.util.Arrays;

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
  static DistinctSketch of(FlatVector values) {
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
    if (values instanceof IntegerVector integers && !integers.mayHaveNulls()) {
      for (int row = 0; row < rows; row++) {
        sketch.add(spread(Hashes.ofLong(integers.getLong(row))));
      }
    } else {
      for (int row = 0; row < rows; row++) {
        if (!values.isNull(row)) {
          sketch.add(hash(values, row));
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
