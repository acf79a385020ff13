package dev.sheaf.exec.vector;

import com.google.common.primitives.Longs;
import dev.sheaf.exec.type.Reals;
import java.util.Arrays;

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

  /// The total length of those of a vector's strings that are longer than `above`.
  public static long stringBytes(Vector values, int above) {
    long bytes = 0;
    switch (values) {
      case BytesVector strings -> {
        for (int row = 0; row < strings.length(); row++) {
          int length = lengthAt(strings, row);
          bytes += length > above ? length : 0;
        }
      }
      case DictionaryVector(Dictionary dictionary, IntegerVector codes) -> {
        long[] lengths = new long[dictionary.size()];
        Arrays.setAll(lengths, code -> stringBytes(dictionary.entries().slice(code, 1), above));
        int rows = Longs.max(lengths) == 0 ? 0 : codes.length();
        for (int row = 0; row < rows; row++) {
          bytes += codes.isNull(row) ? 0 : lengths[(int) codes.getLong(row)];
        }
      }
      case ConstantVector constant ->
          bytes = constant.length() * stringBytes(constant.value(), above);
      case FlatVector _ -> {}
    }
    return bytes;
  }

  /// The length of a vector's longest string. It takes no longer for a large dictionary.
  public static int longestString(Vector values) {
    int longest = 0;
    switch (values) {
      case BytesVector strings -> {
        for (int row = 0; row < strings.length(); row++) {
          longest = Math.max(longest, lengthAt(strings, row));
        }
      }
      case DictionaryVector(Dictionary dictionary, IntegerVector codes) -> {
        BytesVector entries = (BytesVector) dictionary.entries();
        for (int row = 0; row < codes.length(); row++) {
          longest =
              Math.max(
                  longest, codes.isNull(row) ? 0 : lengthAt(entries, (int) codes.getLong(row)));
        }
      }
      case ConstantVector constant -> longest = longestString(constant.value());
      case FlatVector _ -> {}
    }
    return longest;
  }

  private static int lengthAt(BytesVector strings, int row) {
    return strings.isNull(row) ? 0 : Views.length(strings.view(row));
  }
}
