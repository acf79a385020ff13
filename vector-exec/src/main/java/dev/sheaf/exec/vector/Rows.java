package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.Reals;

/// Compares single rows of flat vectors without boxing them.
public final class Rows {
  private Rows() {}

  /// The order of two values of one physical type. Validity is ignored.
  public static int compare(FlatVector left, int leftRow, FlatVector right, int rightRow) {
    if (left instanceof BytesVector strings) {
      return Views.compare(strings.view(leftRow), ((BytesVector) right).view(rightRow));
    }
    if (left instanceof RealVector reals) {
      return Reals.compare(reals.getDouble(leftRow), ((RealVector) right).getDouble(rightRow));
    }
    int order = Long.compare(high(left, leftRow), high(right, rightRow));
    return order != 0 ? order : Long.compareUnsigned(low(left, leftRow), low(right, rightRow));
  }

  /// The upper 64 bits of an integer of any width.
  public static long high(FlatVector integers, int row) {
    return integers instanceof WideVector wide ? wide.high(row) : low(integers, row) >> 63;
  }

  /// The lower 64 bits of an integer of any width.
  public static long low(FlatVector integers, int row) {
    return integers instanceof WideVector wide
        ? wide.low(row)
        : ((IntegerVector) integers).getLong(row);
  }
}
