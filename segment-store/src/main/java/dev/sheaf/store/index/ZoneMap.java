package dev.sheaf.store.index;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.Arrays;

/// What is known of a page's, or a whole column's, rows without reading them.
///
/// @param exact whether the bounds are values that occur, which a long string's are not
public record ZoneMap(int rows, int nulls, Bounds bounds, boolean exact) {
  private static final int LONGEST_STRING = 64;

  /// Values that no condition can compare get their NULLs counted, and bounds that mean nothing.
  public static ZoneMap of(DataType type, FlatVector values, Kernels kernels) {
    if (type.isComparable()) {
      return of(values, kernels);
    }
    int nulls = nullsOf(values);
    Bounds any = new Bounds.Between(Value.of(""), Value.of(new byte[] {-1}), nulls > 0);
    return new ZoneMap(
        values.length(), nulls, nulls == values.length() ? Bounds.ALL_NULL : any, false);
  }

  public static ZoneMap of(FlatVector values, Kernels kernels) {
    int rows = values.length();
    int nulls = nullsOf(values);
    if (nulls == rows) {
      return new ZoneMap(rows, nulls, Bounds.ALL_NULL, true);
    }
    if (nulls == 0 && values instanceof IntegerVector integers) {
      IntegerVector tight = integers.tightened(kernels);
      return between(rows, 0, Value.of(tight.min()), Value.of(tight.max()));
    }
    if (values instanceof IntegerVector integers) {
      return ofIntegers(integers, nulls);
    }
    int min = -1;
    int max = -1;
    for (int row = 0; row < rows; row++) {
      if (!values.isNull(row)) {
        min = min < 0 || Rows.compare(values, row, values, min) < 0 ? row : min;
        max = max < 0 || Rows.compare(values, row, values, max) > 0 ? row : max;
      }
    }
    return between(rows, nulls, values.get(min), values.get(max));
  }

  public static ZoneMap read(Input in) {
    int rows = in.getInt();
    int nulls = in.getInt();
    if (nulls == rows) {
      return new ZoneMap(rows, nulls, Bounds.ALL_NULL, true);
    }
    Bounds bounds = new Bounds.Between(in.getValue(), in.getValue(), nulls > 0);
    return new ZoneMap(rows, nulls, bounds, in.getByte() != 0);
  }

  public void write(Output out) {
    out.putInt(rows);
    out.putInt(nulls);
    if (nulls < rows) {
      out.putValue(min());
      out.putValue(max());
      out.putByte(exact ? 1 : 0);
    }
  }

  /// NULL if every row is.
  public Value min() {
    return bounds instanceof Bounds.Between between ? between.min() : Value.NULL;
  }

  /// NULL if every row is.
  public Value max() {
    return bounds instanceof Bounds.Between between ? between.max() : Value.NULL;
  }

  /// Turns the zone map of some codes into that of the sorted entries which they stand for.
  public ZoneMap decode(FlatVector entries) {
    if (nulls == rows) {
      return this;
    }
    return between(
        rows, nulls, entries.get((int) min().asLong()), entries.get((int) max().asLong()));
  }

  public ZoneMap merge(ZoneMap other) {
    Bounds both = Bounds.ALL_NULL;
    if (nulls < rows || other.nulls < other.rows) {
      boolean keepMin = other.min().isNull() || (nulls < rows && min().compareTo(other.min()) < 0);
      both =
          new Bounds.Between(
              keepMin ? min() : other.min(),
              max().compareTo(other.max()) > 0 ? max() : other.max(),
              nulls + other.nulls > 0);
    }
    return new ZoneMap(rows + other.rows, nulls + other.nulls, both, exact && other.exact);
  }

  private static ZoneMap ofIntegers(IntegerVector values, int nulls) {
    long[] validity = requireNonNull(values.validity());
    long some = values.getLong(Bits.next(validity, true, 0, values.length()));
    long min = some;
    long max = some;
    for (int row = 0; row < values.length(); row++) {
      // A NULL counts as a value that is there, which takes no branch.
      long value = some ^ ((values.getLong(row) ^ some) & -((validity[row >>> 6] >>> row) & 1));
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    return between(values.length(), nulls, Value.of(min), Value.of(max));
  }

  private static int nullsOf(FlatVector values) {
    long[] validity = values.validity();
    return validity == null ? 0 : values.length() - Bits.count(validity, values.length());
  }

  private static ZoneMap between(int rows, int nulls, Value min, Value max) {
    Value low = min;
    Value high = max;
    if (min instanceof Value.Bytes(byte[] bytes) && bytes.length > LONGEST_STRING) {
      low = Value.of(Arrays.copyOf(bytes, LONGEST_STRING));
    }
    if (max instanceof Value.Bytes(byte[] bytes) && bytes.length > LONGEST_STRING) {
      high = Value.of(shortStringAbove(bytes));
    }
    Bounds bounds = new Bounds.Between(low, high, nulls > 0);
    return new ZoneMap(rows, nulls, bounds, low.equals(min) && high.equals(max));
  }

  private static byte[] shortStringAbove(byte[] bytes) {
    for (int length = LONGEST_STRING; length < bytes.length; length++) {
      if (bytes[length - 1] != (byte) 0xFF) {
        byte[] above = Arrays.copyOf(bytes, length);
        above[length - 1]++;
        return above;
      }
    }
    return bytes;
  }
}
