package dev.sheaf.external.parquet;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.VectorWriter;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/// Turns a column's stored values into vectors of its Sheaf type, and refuses any that the type
/// cannot hold exactly.
final class ValueReader {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final InputFile file;
  private final ParquetColumn.Flat column;
  private final DataType type;
  private final Kernels kernels;
  private final long[] numbers;
  private final byte[] uuid = new byte[36];

  ValueReader(InputFile file, ParquetColumn.Flat column, Kernels kernels, Scratch scratch) {
    this.file = file;
    this.column = column;
    this.type = column.field().type();
    this.kernels = kernels;
    this.numbers = scratch.numbers();
  }

  /// A function that puts the page's next so many values in `into`.
  IntFunction<FlatVector> decoder(Encoding encoding, ByteBuffer page, VectorBuffer into) {
    VectorWriter writer = new VectorWriter(type, into, kernels);
    IntConsumer fill =
        switch (column.stored()) {
          case BOOLEAN, INT32, INT64, FLOAT, DOUBLE -> {
            Numbers source = supported(Numbers.of(column, encoding, page), encoding);
            yield count -> readNumbers(source, count, writer);
          }
          case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
            ByteStrings source = supported(ByteStrings.of(column, encoding, page), encoding);
            yield count -> readStrings(source, count, writer);
          }
        };
    return count -> {
      writer.start(count);
      fill.accept(count);
      FlatVector values = writer.finish();
      if (!writer.isInRange(values)) {
        throw outOfRange();
      }
      return values;
    };
  }

  SheafException unsupported(Encoding encoding) {
    return error(
        ErrorCode.NOT_SUPPORTED, "has the encoding " + encoding + ", which Sheaf cannot read");
  }

  private <T> T supported(@Nullable T source, Encoding encoding) {
    if (source == null) {
      throw unsupported(encoding);
    }
    return source;
  }

  private void readNumbers(Numbers source, int count, VectorWriter writer) {
    for (int left = count; left > 0; left -= numbers.length) {
      int step = Math.min(left, numbers.length);
      source.read(numbers, step);
      if (column.conversion() == Conversion.UNSIGNED_64) {
        for (int i = 0; i < step; i++) {
          writer.add(0, numbers[i]);
        }
      } else {
        for (int i = 0; i < step && column.conversion() != Conversion.SAME; i++) {
          numbers[i] = convert(numbers[i]);
        }
        writer.addAll(numbers, step);
      }
    }
  }

  private long convert(long stored) {
    return switch (column.conversion()) {
      case UNSIGNED_32 -> stored & 0xFFFFFFFFL;
      case FLOAT -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) stored));
      case MILLIS -> LongMath.saturatedMultiply(stored, 1000);
      case NANOS -> microsOfNanos(stored);
      default -> stored;
    };
  }

  private void readStrings(ByteStrings source, int count, VectorWriter writer) {
    for (int i = 0; i < count; i++) {
      source.advance();
      byte[] bytes = source.bytes();
      int at = source.offset();
      int length = source.length();
      Damage.check(
          column.fixedLength() == 0 || length == column.fixedLength(), "a value's length is wrong");
      switch (column.conversion()) {
        case TEXT -> {
          if (!Utf8.isWellFormed(bytes, at, length)) {
            throw error(ErrorCode.INVALID_VALUE, "has a string that is not valid UTF-8");
          }
          writer.add(bytes, at, length);
        }
        case JSON -> addJson(bytes, at, length, writer);
        case UUID -> writer.add(uuidText(bytes, at), 0, uuid.length);
        case HALF_FLOAT ->
            writer.add(
                Double.doubleToRawLongBits(
                    Float.float16ToFloat((short) littleEndian(bytes, at, 2))));
        case BIG_ENDIAN_DECIMAL -> addDecimal(bytes, at, length, writer);
        case INT96_TIMESTAMP -> {
          long days = (int) littleEndian(bytes, at + 8, 4) - JULIAN_DAY_OF_1970;
          long midnight = LongMath.saturatedMultiply(days, Dates.DAY);
          writer.add(LongMath.saturatedAdd(midnight, microsOfNanos(littleEndian(bytes, at, 8))));
        }
        default -> writer.add(bytes, at, length);
      }
    }
  }

  private void addJson(byte[] bytes, int at, int length, VectorWriter writer) {
    if (!writer.addJson(bytes, at, at + length)) {
      throw error(ErrorCode.INVALID_VALUE, "has text that is not JSON");
    }
  }

  private void addDecimal(byte[] bytes, int at, int length, VectorWriter writer) {
    long sign = length == 0 ? 0 : bytes[at] >> 7;
    long high = sign;
    long low = sign;
    for (int i = 0; i < length; i++) {
      if (high >> 55 != sign) {
        throw outOfRange();
      }
      high = high << 8 | low >>> 56;
      low = low << 8 | (bytes[at + i] & 0xFF);
    }
    if (!type.isWide() && high != low >> 63) {
      throw outOfRange();
    }
    writer.add(high, low);
  }

  private byte[] uuidText(byte[] bytes, int at) {
    HexFormat hex = HexFormat.of();
    for (int i = 0, to = 0; i < 16; i++) {
      if (i == 4 || i == 6 || i == 8 || i == 10) {
        uuid[to++] = '-';
      }
      uuid[to++] = (byte) hex.toHighHexDigit(bytes[at + i]);
      uuid[to++] = (byte) hex.toLowHexDigit(bytes[at + i]);
    }
    return uuid;
  }

  private long microsOfNanos(long nanos) {
    if (nanos % 1000 != 0) {
      throw error(
          ErrorCode.INVALID_VALUE,
          "has a time with nanoseconds, and a %s holds microseconds".formatted(type));
    }
    return nanos / 1000;
  }

  private SheafException outOfRange() {
    return error(ErrorCode.INVALID_VALUE, "has a value outside the range of " + type);
  }

  private SheafException error(ErrorCode code, String problem) {
    return file.error(code, "column '%s' %s".formatted(column.field().name(), problem));
  }

  private static long littleEndian(byte[] bytes, int at, int length) {
    long value = 0;
    for (int i = length - 1; i >= 0; i--) {
      value = value << 8 | (bytes[at + i] & 0xFF);
    }
    return value;
  }
}
