package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Functions of arrays of numbers, and those that count out such arrays.
final class ArrayMathFunctions {
  private static final String OF_REALS = "ARRAY<DOUBLE> -> DOUBLE";
  private static final String INTEGERS = "ARRAY<BIGINT> -> ARRAY<BIGINT>";
  private static final String LARGE_INTEGERS = "ARRAY<LARGEINT> -> ARRAY<LARGEINT>";
  private static final String DECIMALS = "ARRAY<DECIMAL> -> ARRAY<DECIMAL>";
  private static final String REALS = "ARRAY<DOUBLE> -> ARRAY<DOUBLE>";

  private enum Fold {
    SUM,
    MEAN,
    PRODUCT
  }

  private ArrayMathFunctions() {}

  @Scalar(
      name = "array_sum",
      type = "ARRAY<BIGINT> -> BIGINT",
      doc = "The sum of the elements that are not NULL, or NULL if there are none.")
  static Vector sumIntegers(Entries array, BatchCall call) {
    FlatVector elements = call.elements(array, 0);
    long out = call.reserve();
    for (int row = 0; row < array.rows(); row++) {
      long sum = 0;
      int count = 0;
      try {
        for (int at = array.starts()[row], end = array.end(row); at < end; at++) {
          if (!elements.isNull(at)) {
            sum = Math.addExact(sum, Memory.getLong(elements.address() + 8L * at));
            count++;
          }
        }
      } catch (ArithmeticException _) {
        throw call.overflow(row);
      }
      Memory.putLong(out + 8L * row, sum);
      call.nullIf(count == 0, row);
    }
    return call.longs();
  }

  @Scalar(
      name = "array_sum",
      type = {"ARRAY<LARGEINT> -> LARGEINT", "ARRAY<DECIMAL> -> DECIMAL"})
  static @Nullable Int128 sumWide(NestedReader array, Invocation call) {
    Int128 sum = call.spareNumber().set(0);
    Int128 term = call.state(Int128.class, Int128::new);
    boolean any = false;
    while (array.hasNext()) {
      Element next = array.next();
      any |= !next.isNull();
      sum.add(next.getWide(term));
    }
    return any ? fitting(sum, call.resultType()) : null;
  }

  @Scalar(name = "array_sum", type = OF_REALS)
  static Vector sumReals(Entries array, BatchCall call) {
    return fold(array, Fold.SUM, call);
  }

  @Scalar(
      name = "array_avg",
      type = {"ARRAY<BIGINT> -> DOUBLE", OF_REALS},
      doc = "The mean of the elements that are not NULL.")
  static Vector average(Entries array, BatchCall call) {
    return fold(array, Fold.MEAN, call);
  }

  @Scalar(
      name = "array_product",
      type = {"ARRAY<BIGINT> -> DOUBLE", OF_REALS},
      doc = "The product of the elements that are not NULL.")
  static Vector product(Entries array, BatchCall call) {
    return fold(array, Fold.PRODUCT, call);
  }

  @Scalar(
      name = "array_cum_sum",
      type = {INTEGERS, LARGE_INTEGERS, DECIMALS},
      doc = "The running sums. A NULL stays, and adds nothing.")
  static NestedBuilder runningSums(NestedReader array, Invocation call) {
    Int128 sum = call.spareNumber().set(0);
    Int128 term = call.state(Int128.class, Int128::new);
    NestedBuilder out = call.nestedBuilder();
    while (array.hasNext()) {
      Element next = array.next();
      add(next.isNull() ? null : sum.add(next.getWide(term)), out);
    }
    return out;
  }

  @Scalar(name = "array_cum_sum", type = REALS)
  static NestedBuilder runningSumsOfReals(NestedReader array, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    for (double sum = 0; array.hasNext(); ) {
      Element next = array.next();
      sum += next.getDouble();
      add(sum, next.isNull(), out);
    }
    return out;
  }

  @Scalar(
      name = "array_difference",
      type = {INTEGERS, LARGE_INTEGERS, DECIMALS},
      doc = "Each element less the one before it, with 0 for the first.")
  static NestedBuilder differences(NestedReader array, Invocation call) {
    Int128 previous = call.spareNumber();
    Int128 difference = call.state(Int128.class, Int128::new);
    NestedBuilder out = call.nestedBuilder();
    boolean afterNull = false;
    for (boolean first = true; array.hasNext(); first = false) {
      Element next = array.next();
      boolean unknown = afterNull || next.isNull();
      add(
          unknown ? null : first ? difference.set(0) : next.getWide(difference).subtract(previous),
          out);
      next.getWide(previous);
      afterNull = next.isNull();
    }
    return out;
  }

  @Scalar(name = "array_difference", type = REALS)
  static NestedBuilder differencesOfReals(NestedReader array, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    double previous = 0;
    boolean afterNull = false;
    for (boolean first = true; array.hasNext(); first = false) {
      Element next = array.next();
      add(first ? 0 : next.getDouble() - previous, afterNull || next.isNull(), out);
      previous = next.getDouble();
      afterNull = next.isNull();
    }
    return out;
  }

  @Scalar(
      name = "array_generate",
      type = "BIGINT -> ARRAY<BIGINT>",
      doc = "The numbers from `first`, or 1, up or down to and with `last`.")
  static NestedBuilder generateTo(long last, Invocation call) {
    return generateBetween(1, last, call);
  }

  @Scalar(name = "array_generate", type = "BIGINT, BIGINT -> ARRAY<BIGINT>")
  static NestedBuilder generateBetween(long first, long last, Invocation call) {
    return generate(first, last, first <= last ? 1 : -1, call);
  }

  @Scalar(name = "array_generate", type = "BIGINT, BIGINT, BIGINT -> ARRAY<BIGINT>")
  static NestedBuilder generate(long first, long last, long step, Invocation call) {
    NestedBuilder out = call.nestedBuilder();
    if (step == 0 || (step > 0 ? first > last : first < last)) {
      return out;
    }
    // The distance may need all 64 bits.
    long steps =
        Long.divideUnsigned(step > 0 ? last - first : first - last, step > 0 ? step : -step);
    if (Long.compareUnsigned(steps, NestedBuilder.MAX_BYTES) > 0) {
      throw NestedBuilder.tooLarge();
    }
    for (long i = 0; i <= steps; i++) {
      out.addLong(first + i * step);
    }
    return out;
  }

  @Scalar(
      name = {"array_range", "sequence"},
      type = "BIGINT -> ARRAY<BIGINT>",
      doc =
          "The numbers from `first`, or 0, that are less than `end`. NULL unless `step` is positive.")
  static @Nullable NestedBuilder rangeTo(long end, Invocation call) {
    return range(0, end, 1, call);
  }

  @Scalar(name = "array_range", type = "BIGINT, BIGINT -> ARRAY<BIGINT>")
  static @Nullable NestedBuilder rangeBetween(long first, long end, Invocation call) {
    return range(first, end, 1, call);
  }

  @Scalar(name = "array_range", type = "BIGINT, BIGINT, BIGINT -> ARRAY<BIGINT>")
  static @Nullable NestedBuilder range(long first, long end, long step, Invocation call) {
    if (step <= 0) {
      return null;
    }
    return first < end ? generate(first, end - 1, step, call) : call.nestedBuilder();
  }

  @Scalar(
      name = "array_enumerate",
      type = "ARRAY<T> -> ARRAY<BIGINT>",
      doc = "The positions of the elements: `[1, 2, ...]`.")
  static NestedBuilder enumerate(NestedReader array, Invocation call) {
    return generate(1, array.count(), 1, call);
  }

  private static Vector fold(Entries array, Fold fold, BatchCall call) {
    FlatVector elements = call.elements(array, 0);
    boolean real = elements instanceof RealVector;
    long out = call.reserve();
    for (int row = 0; row < array.rows(); row++) {
      double result = fold == Fold.PRODUCT ? 1 : 0;
      int count = 0;
      for (int at = array.starts()[row], end = array.end(row); at < end; at++) {
        if (!elements.isNull(at)) {
          long address = elements.address() + 8L * at;
          double next = real ? Memory.getDouble(address) : (double) Memory.getLong(address);
          result = fold == Fold.PRODUCT ? result * next : result + next;
          count++;
        }
      }
      Memory.putDouble(out + 8L * row, fold == Fold.MEAN ? result / count : result);
      call.nullIf(count == 0, row);
    }
    return call.reals();
  }

  private static void add(@Nullable Int128 number, NestedBuilder out) {
    if (number == null) {
      out.addNull();
    } else {
      out.addWide(fitting(number, out.nextType()).high(), number.low());
    }
  }

  private static void add(double number, boolean isNull, NestedBuilder out) {
    if (isNull) {
      out.addNull();
    } else {
      out.addDouble(number);
    }
  }

  private static Int128 fitting(Int128 number, DataType type) {
    if (type.isDecimal()) {
      return number.requireDigits(type.precision());
    }
    return type.isWide() ? number : number.set(number.longValueExact());
  }
}
