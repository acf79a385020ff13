package dev.sheaf.exec.arrow;

import com.google.common.math.LongMath;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/// Checks and copies the values of one Arrow column. A NULL row becomes zero, or the empty string.
final class ColumnImporter implements FieldImporter {
  private static final long END_DAY = Dates.LAST_DAY + 1;

  private final String name;
  private final ArrowType arrowType;
  private final DataType type;
  private final Kernels kernels;
  private final VectorBuffer output;
  private final Buffer scratch;
  private final StringImporter strings;

  ColumnImporter(String name, ArrowType arrowType, Workspace workspace) {
    this.name = name;
    this.arrowType = arrowType;
    this.type = ArrowTypes.fromArrow(arrowType, name);
    this.kernels = workspace.kernels();
    this.output = workspace.newVectorBuffer();
    this.scratch = workspace.newBuffer();
    this.strings = new StringImporter(output, type.isText());
  }

  @Override
  public FlatVector read(FieldVector vector, int from, int rows) {
    ArrowColumn column = new ArrowColumn(name, vector, from, rows, validity(vector, from, rows));
    return switch (arrowType) {
      case ArrowType.Null _ -> integers(column, output.reserve(rows, 1), 1);
      case ArrowType.Bool _ -> booleans(column);
      case ArrowType.Int integer when integer.getIsSigned() ->
          signed(column, integer.getBitWidth() / 8);
      case ArrowType.Int integer -> unsigned(column, integer.getBitWidth() / 8);
      case ArrowType.FloatingPoint real -> reals(column, real);
      case ArrowType.Decimal decimal -> decimals(column, decimal.getBitWidth() / 8);
      case ArrowType.Date date when date.getUnit() == DateUnit.DAY ->
          rescaled(column, 4, 1, 1, Dates.FIRST_DAY, END_DAY);
      case ArrowType.Date _ -> rescaled(column, 8, 1, Dates.DAY / 1000, Dates.FIRST_DAY, END_DAY);
      case ArrowType.Time time ->
          micros(column, timeWidth(time.getUnit()), time.getUnit(), 0, Dates.DAY);
      case ArrowType.Timestamp stamp ->
          micros(column, 8, stamp.getUnit(), Dates.FIRST_DAY * Dates.DAY, END_DAY * Dates.DAY);
      // An overflow saturates, which this range leaves out.
      case ArrowType.Duration span ->
          micros(column, 8, span.getUnit(), Long.MIN_VALUE + 1, Long.MAX_VALUE);
      default -> strings.read(column);
    };
  }

  private long @Nullable [] validity(FieldVector vector, int from, int rows) {
    long[] validity = output.validity(rows);
    if (type.kind() == TypeKind.NULL) {
      Bits.fill(validity, rows, false);
      return validity;
    }
    new ArrowColumn(name, vector, from, rows, null)
        .readBits(vector.getValidityBuffer(), scratch, validity);
    return Bits.count(validity, rows) == rows ? null : validity;
  }

  private IntegerVector booleans(ArrowColumn column) {
    long[] bits = new long[Bits.words(column.rows())];
    column.readBits(column.vector().getDataBuffer(), scratch, bits);
    long to = output.reserve(column.rows(), 1);
    for (int row = 0; row < column.rows(); row++) {
      Memory.putByte(to + row, (byte) ((bits[row >>> 6] >>> row) & 1));
    }
    return integers(column, to, 1);
  }

  private IntegerVector signed(ArrowColumn column, int width) {
    long from = column.values(width);
    long to = output.reserve(column.rows(), width);
    Memory.copy(from, to, (long) column.rows() * width);
    return integers(column, to, width);
  }

  private FlatVector unsigned(ArrowColumn column, int width) {
    long from = column.values(width);
    long to = output.reserve(column.rows(), 2 * width);
    if (width == Long.BYTES) {
      for (int row = 0; row < column.rows(); row++) {
        Memory.putLong(to + 16L * row, column.isNull(row) ? 0 : Memory.getLong(from + 8L * row));
        Memory.putLong(to + 16L * row + 8, 0);
      }
      return new WideVector(to, column.rows(), column.validity());
    }
    long mask = (1L << (8 * width)) - 1;
    for (int row = 0; row < column.rows(); row++) {
      Memory.putInteger(to, 2 * width, row, Memory.getInteger(from, width, row) & mask);
    }
    return integers(column, to, 2 * width);
  }

  private RealVector reals(ArrowColumn column, ArrowType.FloatingPoint real) {
    int rows = column.rows();
    long to = output.reserve(rows, Double.BYTES);
    switch (real.getPrecision()) {
      case DOUBLE -> Memory.copy(column.values(8), to, 8L * rows);
      case SINGLE -> {
        long from = column.values(4);
        for (int row = 0; row < rows; row++) {
          Memory.putDouble(to + 8L * row, Float.intBitsToFloat(Memory.getInt(from + 4L * row)));
        }
      }
      case HALF -> {
        long from = column.values(2);
        for (int row = 0; row < rows; row++) {
          Memory.putDouble(to + 8L * row, Float.float16ToFloat(Memory.getShort(from + 2L * row)));
        }
      }
    }
    zeroNulls(column, to, Double.BYTES);
    return new RealVector(to, rows, column.validity());
  }

  private FlatVector decimals(ArrowColumn column, int width) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());

    long limitHigh = limit.shiftRight(Long.SIZE).longValue();
    long limitLow = limit.longValue();
    long from = column.values(width);
    int outputWidth = type.isWide() ? WideVector.WIDTH : Long.BYTES;
    long to = output.reserve(column.rows(), outputWidth);
    for (int row = 0; row < column.rows(); row++, from += width) {
      long low = 0;
      long high = 0;
      if (!column.isNull(row)) {
        low = Memory.getLong(from);
        high = Memory.getLong(from + 8);
        long sign = high >> 63;
        long magnitudeLow = (low ^ sign) - sign;
        long magnitudeHigh = (high ^ sign) - (low == 0 ? sign : 0);
        boolean fits =
            magnitudeHigh == limitHigh
                ? Long.compareUnsigned(magnitudeLow, limitLow) < 0
                : Long.compareUnsigned(magnitudeHigh, limitHigh) < 0;
        if (!fits || (width > WideVector.WIDTH && !isFilledWith(sign, from + WideVector.WIDTH))) {
          throw outOfRange();
        }
      }
      Memory.putLong(to + (long) outputWidth * row, low);
      if (outputWidth == WideVector.WIDTH) {
        Memory.putLong(to + 16L * row + 8, high);
      }
    }
    return type.isWide()
        ? new WideVector(to, column.rows(), column.validity())
        : integers(column, to, Long.BYTES);
  }

  private IntegerVector micros(ArrowColumn column, int width, TimeUnit unit, long min, long end) {
    return switch (unit) {
      case SECOND -> rescaled(column, width, 1_000_000, 1, min, end);
      case MILLISECOND -> rescaled(column, width, 1000, 1, min, end);
      case MICROSECOND -> rescaled(column, width, 1, 1, min, end);
      case NANOSECOND -> rescaled(column, width, 1, 1000, min, end);
    };
  }

  /// Each value times `factor`, divided by `divisor`: a whole number from `min` to before `end`.
  private IntegerVector rescaled(
      ArrowColumn column, int width, long factor, long divisor, long min, long end) {
    if (factor == divisor) {
      return checkRange(signed(column, width), min, end);
    }
    long from = column.values(width);
    long to = output.reserve(column.rows(), Long.BYTES);
    for (int row = 0; row < column.rows(); row++) {
      long value = column.isNull(row) ? 0 : Memory.getInteger(from, width, row);
      if (value % divisor != 0) {
        throw ArrowColumn.invalidValue(
            name,
            "has the %s value %d, which is finer than a %s; round it before sending"
                .formatted(arrowType, value, type.kind() == TypeKind.DATE ? "day" : "microsecond"));
      }
      Memory.putLong(to + 8L * row, LongMath.saturatedMultiply(value / divisor, factor));
    }
    return checkRange(integers(column, to, Long.BYTES), min, end);
  }

  private IntegerVector integers(ArrowColumn column, long address, int width) {
    zeroNulls(column, address, width);
    return IntegerVector.measured(address, width, column.rows(), column.validity(), kernels);
  }

  private IntegerVector checkRange(IntegerVector vector, long min, long end) {
    if (vector.min() < min || vector.max() >= end) {
      throw outOfRange();
    }
    return vector;
  }

  private SheafException outOfRange() {
    return ArrowColumn.invalidValue(name, "has a value outside the range of " + type);
  }

  private static void zeroNulls(ArrowColumn column, long address, int width) {
    for (int row = 0; column.validity() != null && row < column.rows(); row++) {
      if (column.isNull(row)) {
        Memory.putInteger(address, width, row, 0);
      }
    }
  }

  private static boolean isFilledWith(long word, long pair) {
    return Memory.getLong(pair) == word && Memory.getLong(pair + 8) == word;
  }

  private static int timeWidth(TimeUnit unit) {
    return unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND ? 4 : 8;
  }
}
