package dev.sheaf.exec.eval;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Vector;

/// The rows for which a condition is true, and those for which it is false. The rest are NULL.
final class Truth {
  private final long[] trues;
  private final long[] falses;

  Truth() {
    this(Masks.create(), Masks.create());
  }

  Truth(long[] trues, long[] falses) {
    this.trues = trues;
    this.falses = falses;
  }

  long[] trues() {
    return trues;
  }

  long[] falses() {
    return falses;
  }

  /// A view of the same masks.
  Truth negated() {
    return new Truth(/* trues= */ falses, /* falses= */ trues);
  }

  /// Makes every row false that is not true.
  void completeFalses(int rows) {
    Bits.not(Masks.copy(trues, falses, rows), rows);
  }

  /// Makes the result NULL wherever `operand` is.
  void clearNulls(Vector operand) {
    Masks.clearNulls(trues, operand);
    Masks.clearNulls(falses, operand);
  }
}
