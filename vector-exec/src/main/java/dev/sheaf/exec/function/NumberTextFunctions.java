package dev.sheaf.exec.function;

import com.google.common.collect.ImmutableList;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Decimals;
import dev.sheaf.exec.value.Int128;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Numbers as text.
final class NumberTextFunctions {
  private static final int MOST_PLACES = 100;
  private static final String SIZE_PREFIXES = "KMGTPE";

  private NumberTextFunctions() {}

  @Scalar(
      name = {"format", "format_round"},
      type = {"BIGINT, BIGINT -> VARCHAR", "DECIMAL, BIGINT -> VARCHAR"},
      doc = "The number with commas between thousands, rounded to 0 to 100 `places`.")
  static TextBuilder format(Int128 x, long places, Invocation call) {
    int scale = call.type(0).scale();
    int kept = Math.min(checked(places), scale);
    return group(x.shift(kept - scale, RoundingMode.HALF_UP), kept, (int) places, call);
  }

  @Scalar(name = "format", type = "DOUBLE, BIGINT -> VARCHAR")
  static TextBuilder format(double x, long places, Invocation call) {
    int kept = checked(places);
    if (!Double.isFinite(x)) {
      return ValueFormatter.real(x, DataType.DOUBLE, call.builder());
    }
    if (kept <= 18 && Math.abs(x) < 1e19) {
      return group(Decimals.fromDouble(x, kept, call.spareNumber()), kept, kept, call);
    }
    BigDecimal rounded = BigDecimal.valueOf(x).setScale(kept, RoundingMode.HALF_UP);
    return withCommas(call.builder().append(rounded.toPlainString()), kept);
  }

  @Scalar(
      name = "money_format",
      type = {"BIGINT -> VARCHAR", "DECIMAL -> VARCHAR"},
      doc = "`format(x, 2)`.")
  static TextBuilder money(Int128 x, Invocation call) {
    return format(x, 2, call);
  }

  @Scalar(name = "money_format", type = "DOUBLE -> VARCHAR")
  static TextBuilder money(double x, Invocation call) {
    return format(x, 2, call);
  }

  @Scalar(
      name = "format_bytes",
      type = "BIGINT -> VARCHAR",
      doc =
          "A size such as `123 B` or `1.50 KB`, where a KB is 1,024 bytes. NULL if it is negative.")
  static @Nullable TextBuilder formatBytes(long bytes, Invocation call) {
    if (bytes < 1024) {
      return bytes < 0 ? null : call.builder().appendDigits(bytes, 1).append(' ').append('B');
    }
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    long hundredths = Math.round(100.0 * (double) bytes / (double) (1L << (10 * power)));
    TextBuilder out = call.builder().appendDigits(hundredths / 100, 1).append('.');
    return out.appendDigits(hundredths % 100, 2)
        .append(' ')
        .append(SIZE_PREFIXES.charAt(power - 1))
        .append('B');
  }

  @Scalar(name = "bin", type = "BIGINT -> VARCHAR", doc = "The 64 bits, without leading zeros.")
  static TextBuilder binary(long x, Invocation call) {
    TextBuilder out = call.builder();
    for (int left = Long.SIZE - Long.numberOfLeadingZeros(x | 1); left > 0; left -= 8) {
      long bits = (left >= 8 ? x >>> (left - 8) : x << (8 - left)) & 0xFF;
      // The product has a copy of the bits in each byte, each shifted one further.
      long digits = (bits * 0x8040201008040201L) >>> 7 & Words.ONES;
      Words.append(out, digits + '0' * Words.ONES, Math.min(left, 8));
    }
    return out;
  }

  @Scalar(
      name = "conv",
      type = "VARCHAR, BIGINT, BIGINT -> VARCHAR",
      doc =
          "A 64-bit number in another base, from 2 to 36. It is signed if `to` is negative. NULL for any other base.")
  static @Nullable TextBuilder convert(Text digits, long from, long to, Invocation call) {
    if (!isBase(Math.abs(from)) || !isBase(Math.abs(to))) {
      return null;
    }
    boolean negative = digits.length() > 0 && digits.byteAt(0) == '-';
    int first = negative ? 1 : 0;
    Int128 number = call.spareNumber().set(0);
    for (int at = first; at < digits.length(); at++) {
      int digit = Character.digit(digits.byteAt(at), (int) Math.abs(from));
      if (digit < 0 || number.multiply(Math.abs(from)).add(digit).high() != 0) {
        return call.failText();
      }
    }
    if (digits.length() == first || (negative && !number.negate().fitsLong())) {
      return call.failText();
    }
    boolean signed = to < 0 && number.low() < 0;
    TextBuilder out = signed ? call.builder().append('-') : call.builder();
    return appendInBase(signed ? -number.low() : number.low(), (int) Math.abs(to), out);
  }

  private static boolean isBase(long base) {
    return base >= Character.MIN_RADIX && base <= Character.MAX_RADIX;
  }

  private static TextBuilder appendInBase(long unsigned, int base, TextBuilder out) {
    long higher = Long.divideUnsigned(unsigned, base);
    int digit = (int) (unsigned - higher * base);
    return (higher == 0 ? out : appendInBase(higher, base, out))
        .append(digit < 10 ? '0' + digit : 'A' + digit - 10);
  }

  private static int checked(long places) {
    if (places < 0 || places > MOST_PLACES) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "A number can be written with 0 to %d places, not %d".formatted(MOST_PLACES, places));
    }
    return (int) places;
  }

  private static TextBuilder group(Int128 unscaled, int scale, int places, Invocation call) {
    TextBuilder out =
        call.formatter()
            .integer(unscaled.high(), unscaled.low(), Decimal.OF_SCALE.get(scale), call.builder());
    if (scale == 0 && places > 0) {
      out.append('.');
    }
    for (int place = scale; place < places; place++) {
      out.append('0');
    }
    return withCommas(out, places);
  }

  private static TextBuilder withCommas(TextBuilder number, int places) {
    int end = number.length();
    int point = places == 0 ? end : end - places - 1;
    int commas = (point - (number.bytes()[0] == '-' ? 2 : 1)) / 3;
    number.extend(commas);
    byte[] bytes = number.bytes();
    for (int at = end - 1; commas > 0; at--) {
      bytes[at + commas] = bytes[at];
      if (at < point && (point - at) % 3 == 0) {
        bytes[at + --commas] = ',';
      }
    }
    return number;
  }

  private static final class Decimal {
    static final ImmutableList<DataType> OF_SCALE =
        IntStream.rangeClosed(0, DataType.MAX_DECIMAL_DIGITS)
            .mapToObj(scale -> DataType.decimal(DataType.MAX_DECIMAL_DIGITS, scale))
            .collect(ImmutableList.toImmutableList());
  }
}
