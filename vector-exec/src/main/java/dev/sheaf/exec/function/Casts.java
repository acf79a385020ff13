package dev.sheaf.exec.function;

import dev.sheaf.exec.format.NestedFormatter;
import dev.sheaf.exec.format.NestedParser;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Decimals;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The function for each pair of types. A cast fails if the value does not fit the type exactly,
/// except that it rounds away decimal places and cuts a time down to its date or time of day.
public final class Casts {
  private static final Map<String, RowFunction> BY_NAME = new ConcurrentHashMap<>();

  /// As integers, dates are `20310109` and times `20310109235959`.
  private static final long TIME_DIGITS = 1_000_000;

  private Casts() {}

  public static RowFunction between(DataType from, DataType to) {
    if (from.kind() == TypeKind.JSON || to.kind() == TypeKind.JSON) {
      return JsonCasts.between(from, to);
    }
    return switch (to.kind()) {
      case HLL -> (RowFunction) FunctionLibrary.overloads("hll_deserialize").getFirst().body();
      case BITMAP ->
          (RowFunction) FunctionLibrary.overloads("bitmap_from_binary").getFirst().body();
      default ->
          BY_NAME.computeIfAbsent(methodFor(from, to), name -> RowFunction.of(Casts.class, name));
    };
  }

  private static String methodFor(DataType from, DataType to) {
    if (from.isNested()) {
      return "nestedToText";
    }
    if (from.physical() == PhysicalType.BYTES) {
      return switch (Form.of(to)) {
        case LONG -> "textToInteger";
        case WIDE -> "textToWide";
        case REAL -> "textToReal";
        case TEXT, ELEMENT -> to.isNested() ? "textToNested" : "textToText";
      };
    }
    if (from.isFloatingPoint()) {
      return switch (to.kind()) {
        case CHAR, VARCHAR, VARBINARY -> "realToText";
        case FLOAT, DOUBLE -> "realToReal";
        case BOOLEAN -> "realToBoolean";
        case DECIMAL -> "realToDecimal";
        case LARGEINT -> "realToLarge";
        default -> "realToInteger";
      };
    }
    boolean fromNumber = from.isNumeric() || from.kind() == TypeKind.BOOLEAN;
    return switch (to.kind()) {
      case CHAR, VARCHAR, VARBINARY -> "integerToText";
      case FLOAT, DOUBLE -> "exactToReal";
      case BOOLEAN -> "exactToBoolean";
      case DECIMAL -> "exactToDecimal";
      case LARGEINT -> fromNumber ? "exactToLarge" : "timeToInteger";
      case NULL, TINYINT, SMALLINT, INT, BIGINT -> fromNumber ? "exactToInteger" : "timeToInteger";
      case DATE, DATETIME, TIMESTAMPTZ, TIME -> {
        if (from.kind() == TypeKind.DATETIME && to.kind() == TypeKind.DATE) {
          yield "dateTimeToDate";
        }
        yield fromNumber ? "integerToTime" : "timeToTime";
      }
      case JSON, ARRAY, MAP, STRUCT, HLL, BITMAP ->
          throw new IllegalArgumentException(from + " is not cast to " + to);
    };
  }

  static long textToInteger(Text text, Invocation call) {
    return parse(text, call) ? call.parser().integer().low() : call.fail();
  }

  static Int128 textToWide(Text text, Invocation call) {
    return parse(text, call) ? call.parser().integer() : call.parser().integer().set(call.fail());
  }

  static double textToReal(Text text, Invocation call) {
    return parse(text, call) ? call.parser().real() : call.fail();
  }

  static Text textToText(Text text, Invocation call) {
    DataType to = call.resultType();
    int most = to.precision();
    boolean fits = most == 0 || text.length() <= most || (to.isText() && text.characters() <= most);
    if (!fits || (to.isText() && !text.isUtf8())) {
      call.fail();
    }
    return text;
  }

  static @Nullable NestedBuilder textToNested(Text text, Invocation call) {
    NestedParser parser = call.state(NestedParser.class, () -> new NestedParser(call.zone()));
    TextBuilder copy = call.builder().append(text);
    NestedBuilder out = call.nestedBuilder();
    if (parser.parse(copy.bytes(), 0, copy.length(), out)) {
      return out;
    }
    call.fail();
    return null;
  }

  static @Nullable TextBuilder nestedToText(NestedReader value, Invocation call) {
    NestedFormatter formatter =
        call.state(NestedFormatter.class, () -> new NestedFormatter(call.zone()));
    TextBuilder text = formatter.format(value, call.builder());
    DataType to = call.resultType();
    return to.precision() == 0 || ValueText.fits(text.toString(), to) ? text : call.failText();
  }

  static @Nullable TextBuilder realToText(double x, Invocation call) {
    return fitting(ValueFormatter.real(x, call.type(0), call.builder()), call);
  }

  static double realToReal(double x, Invocation call) {
    double narrowed = call.resultType().kind() == TypeKind.FLOAT ? (float) x : x;
    return Double.isInfinite(narrowed) && Double.isFinite(x) ? call.fail() : narrowed;
  }

  static boolean realToBoolean(double x) {
    return x != 0;
  }

  static Int128 realToDecimal(double x, Invocation call) {
    // A FLOAT is written with fewer digits than the double that holds it.
    boolean single = call.type(0).kind() == TypeKind.FLOAT;
    double written = single ? Double.parseDouble(Float.toString((float) x)) : x;
    DataType to = call.resultType();
    if (!Double.isFinite(x)) {
      return call.spareNumber().set(call.fail());
    }
    Int128 decimal = Decimals.fromDouble(written, to.scale(), call.spareNumber());
    return decimal.fitsDigits(to.precision()) ? decimal : decimal.set(call.fail());
  }

  static Int128 realToLarge(double x, Invocation call) {
    Int128 whole = call.spareNumber();
    if (!Double.isFinite(x)) {
      return whole.set(call.fail());
    }
    return Math.abs(x) < (double) Decimals.EXACT_INTEGERS
        ? whole.set(RoundingFunctions.round(x))
        : whole.set(new BigDecimal(x).toBigInteger());
  }

  static long realToInteger(double x, Invocation call) {
    return fitting(RoundingFunctions.round(x), call);
  }

  static @Nullable TextBuilder integerToText(Int128 x, Invocation call) {
    DataType from = call.type(0).kind() == TypeKind.BOOLEAN ? DataType.TINYINT : call.type(0);
    return fitting(call.formatter().integer(x.high(), x.low(), from, call.builder()), call);
  }

  static double exactToReal(Int128 x, Invocation call) {
    return realToReal(Decimals.toDouble(x, call.type(0).scale()), call);
  }

  static boolean exactToBoolean(Int128 x) {
    return x.signum() != 0;
  }

  static Int128 exactToDecimal(Int128 x, Invocation call) {
    DataType to = call.resultType();
    x.shift(to.scale() - call.type(0).scale(), RoundingMode.HALF_UP);
    return x.fitsDigits(to.precision()) ? x : x.set(call.fail());
  }

  static Int128 exactToLarge(Int128 x, Invocation call) {
    return x.shift(-call.type(0).scale(), RoundingMode.HALF_UP);
  }

  static long exactToInteger(Int128 x, Invocation call) {
    return fitting(x.shift(-call.type(0).scale(), RoundingMode.HALF_UP).longValueExact(), call);
  }

  static long timeToInteger(long time, Invocation call) {
    boolean isDate = call.type(0).kind() == TypeKind.DATE;
    long day = isDate ? time : Dates.dayOf(time);
    long date = Dates.year(day) * 10_000L + Dates.month(day) * 100L + Dates.dayOfMonth(day);
    long seconds = Dates.timeOfDay(time) / Dates.SECOND;
    long clock = seconds / 3600 * 10_000 + seconds / 60 % 60 * 100 + seconds % 60;
    return fitting(isDate ? date : date * TIME_DIGITS + clock, call);
  }

  static long integerToTime(Int128 x, Invocation call) {
    TextBuilder digits = call.builder().appendDigits(Math.max(x.longValueExact(), 0), 1);
    boolean parsed =
        (digits.length() == "yyyymmdd".length() || digits.length() == "yyyymmddhhmmss".length())
            && call.parser().parse(digits.bytes(), 0, digits.length(), call.resultType());
    return parsed ? call.parser().integer().low() : call.fail();
  }

  static long dateTimeToDate(long time) {
    return Dates.dayOf(time);
  }

  static long timeToTime(long time, Invocation call) {
    TypeKind from = call.type(0).kind();
    TypeKind to = call.resultType().kind();
    if (from == to) {
      return fitting(time, call);
    }
    long local =
        switch (from) {
          case DATE -> Math.multiplyExact(time, Dates.DAY);
          case TIMESTAMPTZ -> call.clock().toLocal(time);
          default -> time;
        };
    Dates.requireInRange(local);
    return switch (to) {
      case DATE -> Dates.dayOf(local);
      case TIME -> Dates.timeOfDay(local);
      case TIMESTAMPTZ -> Dates.requireInRange(call.clock().toInstant(local));
      default -> local;
    };
  }

  private static boolean parse(Text text, Invocation call) {
    TextBuilder copy = call.builder().append(text);
    return call.parser().parse(copy.bytes(), 0, copy.length(), call.resultType());
  }

  private static long fitting(long value, Invocation call) {
    return TypeRange.of(call.resultType()).contains(value) ? value : call.fail();
  }

  private static @Nullable TextBuilder fitting(TextBuilder ascii, Invocation call) {
    int most = call.resultType().precision();
    return most == 0 || ascii.length() <= most ? ascii : call.failText();
  }
}
