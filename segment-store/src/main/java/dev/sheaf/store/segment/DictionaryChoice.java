package dev.sheaf.store.segment;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.store.encoding.DistinctValues;
import java.util.function.DoubleSupplier;

/// Decides whether a column's pages hold codes into a dictionary.
final class DictionaryChoice {
  private static final int MAX_STRING_BYTES = 32 << 20;
  private static final int MAX_INTEGERS = 1024;

  private DictionaryChoice() {}

  /// The most distinct values at which a dictionary could pay, which may be none. Doubles never get
  /// one, since 0.0 and -0.0 would share an entry.
  static int maxEntries(FlatVector column, DoubleSupplier directBitsPerRow) {
    return switch (column) {
      case BytesVector _ -> maxStrings(column.length());
      case IntegerVector _, WideVector _ -> {
        // Strings are quicker to work on as codes. Integers are slower, so codes must halve them.
        int codeBits = Math.clamp((long) Math.ceil(directBitsPerRow.getAsDouble() / 2) - 2, 0, 30);
        yield Math.min(column.length() / 16, Math.min((1 << codeBits) - 1, MAX_INTEGERS));
      }
      case RealVector _ -> 0;
    };
  }

  static int maxStrings(int rows) {
    return Math.max(rows / 2, 16);
  }

  static boolean pays(DistinctValues distinct, int maxEntries) {
    return distinct.entries().length() <= maxEntries
        && Rows.stringBytes(distinct.entries(), 0) <= MAX_STRING_BYTES;
  }
}
