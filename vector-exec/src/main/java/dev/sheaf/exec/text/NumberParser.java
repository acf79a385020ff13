package dev.sheaf.exec.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Decimals;
import dev.sheaf.exec.value.Int128;
import java.math.BigInteger;
import java.math.RoundingMode;

/// Reads numbers such as `-12`, `.5` and `1.25e3`.
final class NumberParser {
  private static final int LARGEST_EXPONENT = 100_000_000;

  private final Cursor cursor;
  private final Int128 digits;
  private boolean negative;

  /// The magnitude is `digits` times ten to this power, apart from the digits that were dropped.
  private int exponent;

  private int firstDropped;
  private boolean droppedNonZero;
  private boolean laterDroppedNonZero;
  private double real;

  /// @param digits receives the exact numbers
  NumberParser(Cursor cursor, Int128 digits) {
    this.cursor = cursor;
    this.digits = digits;
  }

  double real() {
    return real;
  }

  /// Reads an unscaled decimal. One that has more places is rounded, or else refused.
  boolean parseExact(int precision, int scale, boolean round) {
    takeSign();
    return takeMagnitude() && toExact(precision, scale, round);
  }

  /// Reads an integer of up to 128 bits, which may have one digit more than a decimal.
  boolean parseLarge() {
    takeSign();
    if (!takeMagnitude()) {
      return false;
    }
    int most = DataType.MAX_DECIMAL_DIGITS;
    if (exponent <= 0 || exponent > most || digits.fitsDigits(most - exponent)) {
      return toExact(most, 0, false);
    }
    BigInteger magnitude = digits.toBigInteger().multiply(BigInteger.TEN.pow(exponent));
    magnitude = magnitude.add(BigInteger.valueOf(Math.max(firstDropped, 0)));
    BigInteger value = negative ? magnitude.negate() : magnitude;
    if (value.bitLength() > 127 || laterDroppedNonZero) {
      return false;
    }
    digits.set(value);
    return true;
  }

  private boolean toExact(int precision, int scale, boolean round) {
    int shift = Math.max(exponent + scale, -DataType.MAX_DECIMAL_DIGITS - 1);
    if (!digits.fitsDigits(Math.min(precision - shift, DataType.MAX_DECIMAL_DIGITS))) {
      return false;
    }
    if (shift < 0 && !round) {
      long high = digits.high();
      long low = digits.low();
      digits.shift(shift, RoundingMode.DOWN).scaleUp(-shift);
      droppedNonZero |= high != digits.high() || low != digits.low();
    }
    if (digits.signum() != 0) {
      digits.shift(shift, RoundingMode.HALF_UP).add(shift == 0 && firstDropped >= 5 ? 1 : 0);
    }
    if (negative) {
      digits.negate();
    }
    return (round || !droppedNonZero) && digits.fitsDigits(precision);
  }

  boolean parseReal(boolean single) {
    takeSign();
    int start = cursor.position();
    if (cursor.takeWord("infinity") || cursor.takeWord("inf")) {
      real = negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      return true;
    }
    if (cursor.takeWord("nan")) {
      real = Double.NaN;
      return true;
    }
    if (!takeMagnitude()) {
      return false;
    }
    // With exact operands, one operation is correctly rounded.
    if (digits.fitsDigits(single ? 7 : 15)
        && Math.abs(exponent) <= (single ? 10 : Decimals.EXACT_POWERS)) {
      double whole = (double) digits.low();
      double power = Decimals.powerOfTen(Math.abs(exponent));
      real = exponent < 0 ? whole / power : whole * power;
      real = single ? (float) real : real;
    } else {
      int length = cursor.position() - start;
      real =
          single
              ? JavaFloatParser.parseFloat(cursor.bytes(), start, length)
              : JavaDoubleParser.parseDouble(cursor.bytes(), start, length);
    }
    real = negative ? -real : real;
    return Double.isFinite(real);
  }

  private void takeSign() {
    negative = !cursor.take('+') && cursor.take('-');
  }

  private boolean takeMagnitude() {
    digits.set(0);
    exponent = 0;
    firstDropped = -1;
    droppedNonZero = false;
    laterDroppedNonZero = false;
    int count = takeDigits();
    if (cursor.take('.')) {
      int places = takeDigits();
      exponent -= places;
      count += places;
    }
    return count > 0 && (!cursor.takeWord("e") || takeExponent());
  }

  private int takeDigits() {
    int start = cursor.position();
    if (digits.fitsLong()) {
      digits.set(cursor.takeDigitsAfter(digits.low()));
    }
    for (int digit = cursor.takeDigit(); digit >= 0; digit = cursor.takeDigit()) {
      if (digits.fitsDigits(DataType.MAX_DECIMAL_DIGITS - 1)) {
        digits.multiply(10).add(digit);
      } else {
        laterDroppedNonZero |= firstDropped >= 0 && digit != 0;
        firstDropped = firstDropped < 0 ? digit : firstDropped;
        droppedNonZero |= digit != 0;
        exponent++;
      }
    }
    return cursor.position() - start;
  }

  private boolean takeExponent() {
    boolean down = !cursor.take('+') && cursor.take('-');
    int start = cursor.position();
    int size = 0;
    for (int digit = cursor.takeDigit(); digit >= 0; digit = cursor.takeDigit()) {
      size = Math.min(10 * size + digit, LARGEST_EXPONENT);
    }
    exponent += down ? -size : size;
    return cursor.position() > start;
  }
}
