package dev.sheaf.exec.type;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// One value in its physical form, for literals, bounds and other places off the hot path.
///
/// Values of one [PhysicalType] compare as in SQL, with NULL first.
@SuppressWarnings("ClassInitializationDeadlock") // Only this interface makes a Null.
public sealed interface Value extends Comparable<Value> {
  Value NULL = new Null();

  record Null() implements Value {}

  record Int(long value) implements Value {}

  /// An integer that does not fit 64 bits. [Value#of(BigInteger)] picks the right form.
  record Wide(BigInteger value) implements Value {}

  record Real(double value) implements Value {}

  /// The array is never changed.
  record Bytes(byte[] value) implements Value {
    /// The bytes read as UTF-8.
    public String text() {
      return new String(value, StandardCharsets.UTF_8);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Bytes(byte[] bytes) && Arrays.equals(value, bytes);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(value);
    }

    @Override
    public String toString() {
      return "Bytes[" + text() + "]";
    }
  }

  static Value of(long value) {
    return new Int(value);
  }

  static Value of(boolean value) {
    return new Int(value ? 1 : 0);
  }

  static Value of(BigInteger value) {
    return value.bitLength() < Long.SIZE ? new Int(value.longValue()) : new Wide(value);
  }

  static Value of(double value) {
    return new Real(value);
  }

  static Value of(byte[] value) {
    return new Bytes(value);
  }

  static Value of(String text) {
    return new Bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  /// The 128-bit integer with these halves.
  static Value ofHalves(long high, long low) {
    if (high == low >> 63) {
      return new Int(low);
    }
    return new Wide(new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array()));
  }

  default boolean isNull() {
    return this instanceof Null;
  }

  default long asLong() {
    return ((Int) this).value();
  }

  default BigInteger asBigInteger() {
    return this instanceof Wide(BigInteger value) ? value : BigInteger.valueOf(asLong());
  }

  default double asDouble() {
    return ((Real) this).value();
  }

  default byte[] asBytes() {
    return ((Bytes) this).value();
  }

  @Override
  default int compareTo(Value other) {
    if (isNull() || other.isNull()) {
      return Boolean.compare(other.isNull(), isNull());
    }
    return switch (this) {
      case Int(long left) when other instanceof Int(long right) -> Long.compare(left, right);
      case Real(double left) -> Reals.compare(left, other.asDouble());
      case Bytes(byte[] left) -> Arrays.compareUnsigned(left, other.asBytes());
      case Int _, Wide _, Null _ -> asBigInteger().compareTo(other.asBigInteger());
    };
  }
}
