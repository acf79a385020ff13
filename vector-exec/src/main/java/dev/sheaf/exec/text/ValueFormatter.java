package dev.sheaf.exec.text;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.ZoneTable;
import java.math.BigDecimal;
import java.time.ZoneId;

/// Writes the text forms of values. Used by one thread.
public final class ValueFormatter {
  private final ZoneTable clock;
  private final Int128 number = new Int128();

  public ValueFormatter(ZoneId zone) {
    this.clock = ZoneTable.of(zone);
  }

  /// Writes a value of any type that is held as an integer.
  public TextBuilder integer(long high, long low, DataType type, TextBuilder out) {
    return switch (type.kind()) {
      case BOOLEAN -> out.append(low != 0 ? "true" : "false");
      case DATE -> date(low, out);
      case TIME -> time(low, out);
      case DATETIME -> dateTime(low, out);
      case TIMESTAMPTZ -> {
        long local = clock.toLocal(low);
        // At the ends of the calendar, the zone's year may be one that cannot be read back.
        long shown = Dates.inRange(local) ? local : low;
        yield offset(shown - low, dateTime(shown, out));
      }
      default -> decimal(high, low, type.scale(), out);
    };
  }

  /// Writes the fewest digits that read back as the same FLOAT or DOUBLE.
  public static TextBuilder real(double value, DataType type, TextBuilder out) {
    String text =
        type.kind() == TypeKind.FLOAT ? Float.toString((float) value) : Double.toString(value);
    if (text.indexOf('E') < 0) {
      return out.append(text.endsWith(".0") ? text.substring(0, text.length() - 2) : text);
    }
    BigDecimal digits = new BigDecimal(text).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < 16) {
      return out.append(digits.toPlainString());
    }
    return out.append(digits.scaleByPowerOfTen(-exponent).toPlainString())
        .append(exponent < 0 ? "e-" : "e+")
        .appendDigits(Math.abs(exponent), 2);
  }

  private TextBuilder decimal(long high, long low, int scale, TextBuilder out) {
    if (scale == 0 && high == 0 && low >= 0) {
      return out.appendDigits(low, 1);
    }
    if (high == Long.MIN_VALUE && low == 0) {
      return out.append(number.set(high, low).toBigInteger().toString()); // It has no negation.
    }
    if (high < 0) {
      out.append('-');
    }
    digits(number.set(high, low).abs(), scale + 1, out);
    return scale == 0 ? out : out.insertBeforeLast(scale, '.');
  }

  private static void digits(Int128 magnitude, int width, TextBuilder out) {
    if (magnitude.fitsLong()) {
      out.appendDigits(magnitude.low(), width);
      return;
    }
    int tailDigits = 9;
    long tail = magnitude.divideMagnitude(Int128.powerOfTen(tailDigits));
    digits(magnitude, width - tailDigits, out);
    out.appendDigits(tail, tailDigits);
  }

  private static TextBuilder date(long day, TextBuilder out) {
    out.appendDigits(Dates.year(day), 4).append('-').appendDigits(Dates.month(day), 2);
    return out.append('-').appendDigits(Dates.dayOfMonth(day), 2);
  }

  private static TextBuilder dateTime(long micros, TextBuilder out) {
    return time(Dates.timeOfDay(micros), date(Dates.dayOf(micros), out).append(' '));
  }

  private static TextBuilder time(long micros, TextBuilder out) {
    hoursAndMinutes(micros, out).append(':').appendDigits(micros / Dates.SECOND % 60, 2);
    long fraction = micros % Dates.SECOND;
    return fraction == 0 ? out : out.append('.').appendDigits(fraction, 6);
  }

  private static TextBuilder offset(long micros, TextBuilder out) {
    long size = Math.abs(micros);
    out.append(micros < 0 ? '-' : '+');
    return size % Dates.MINUTE == 0 ? hoursAndMinutes(size, out) : time(size, out);
  }

  private static TextBuilder hoursAndMinutes(long micros, TextBuilder out) {
    out.appendDigits(micros / Dates.HOUR, 2).append(':');
    return out.appendDigits(micros / Dates.MINUTE % 60, 2);
  }
}
