package dev.sheaf.exec.domain;

import dev.sheaf.exec.type.Value;
import java.math.BigInteger;
import java.util.Comparator;

/// The values between two ends. An end that is [Value#NULL] is unbounded.
public record Range(Value low, boolean lowIncluded, Value high, boolean highIncluded) {
  // No vector could hold an end that is past these.
  private static final Value LEAST = Value.ofHalves(Long.MIN_VALUE, 0);
  private static final Value GREATEST = Value.ofHalves(Long.MAX_VALUE, -1);

  public static final Range ALL = new Range(Value.NULL, false, Value.NULL, false);

  static final Comparator<Range> BY_LOW =
      Comparator.comparing(Range::low).thenComparing(range -> !range.lowIncluded);

  /// Integer ends are made inclusive, so that equal sets have equal ranges.
  public Range {
    lowIncluded &= !low.isNull();
    highIncluded &= !high.isNull();
    if (!lowIncluded && isInteger(low) && !low.equals(GREATEST)) {
      low = Value.of(low.asBigInteger().add(BigInteger.ONE));
      lowIncluded = true;
    }
    if (!highIncluded && isInteger(high) && !high.equals(LEAST)) {
      high = Value.of(high.asBigInteger().subtract(BigInteger.ONE));
      highIncluded = true;
    }
  }

  public static Range point(Value value) {
    return closed(value, value);
  }

  public static Range closed(Value low, Value high) {
    return new Range(low, true, high, true);
  }

  public static Range above(Value low, boolean included) {
    return new Range(low, included, Value.NULL, false);
  }

  public static Range below(Value high, boolean included) {
    return new Range(Value.NULL, false, high, included);
  }

  public boolean isPoint() {
    return lowIncluded && highIncluded && low.compareTo(high) == 0;
  }

  public boolean isEmpty() {
    if (low.isNull() || high.isNull()) {
      return false;
    }
    int order = low.compareTo(high);
    return order > 0 || (order == 0 && !(lowIncluded && highIncluded));
  }

  /// Whether `value` is greater than everything in the range.
  public boolean endsBefore(Value value) {
    return !high.isNull() && high.compareTo(value) < (highIncluded ? 0 : 1);
  }

  /// Whether `value` is less than everything in the range.
  public boolean startsAfter(Value value) {
    return !low.isNull() && value.compareTo(low) < (lowIncluded ? 0 : 1);
  }

  /// Whether a range that starts no earlier than this one overlaps or adjoins it.
  boolean reaches(Range later) {
    return high.isNull()
        || later.low.isNull()
        || new Range(/* low= */ high, !highIncluded, /* high= */ later.low, !later.lowIncluded)
            .isEmpty();
  }

  /// This range, extended to the end of `other` if that is later.
  Range extendedTo(Range other) {
    boolean otherEndsLater =
        !high.isNull()
            && (other.high.isNull() || high.compareTo(other.high) < (highIncluded ? 0 : 1));
    return otherEndsLater ? new Range(low, lowIncluded, other.high, other.highIncluded) : this;
  }

  private static boolean isInteger(Value value) {
    return value instanceof Value.Int || value instanceof Value.Wide;
  }
}
