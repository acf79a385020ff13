package dev.sheaf.exec.function;

import com.google.common.math.LongMath;
import dev.sheaf.exec.sketch.Bitmap;
import dev.sheaf.exec.sketch.Bitmaps;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Int128;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/// Asks about bitmaps, and makes one of others.
final class BitmapFunctions {
  private BitmapFunctions() {}

  @Scalar(name = "bitmap_count", type = "BITMAP -> BIGINT", doc = "The number of values.")
  static long count(Text bitmap) {
    return Bitmaps.count(bitmap.address(), bitmap.length());
  }

  @Scalar(
      name = "bitmap_contains",
      type = {"BITMAP, BIGINT -> BOOLEAN", "BITMAP, LARGEINT -> BOOLEAN"},
      doc = "Whether the value is in the bitmap.")
  static boolean contains(Text bitmap, Int128 value) {
    return value.high() == 0 && Bitmaps.contains(bitmap.address(), bitmap.length(), value.low());
  }

  @Scalar(
      name = "bitmap_has_any",
      type = "BITMAP, BITMAP -> BOOLEAN",
      doc = "Whether the bitmaps have a value in common.")
  static boolean hasAny(Text left, Text right) {
    return andCount(left, right) > 0;
  }

  @Scalar(
      name = "bitmap_has_all",
      type = "BITMAP, BITMAP -> BOOLEAN",
      doc = "Whether the first has every value of the second.")
  static boolean hasAll(Text left, Text right) {
    return andCount(left, right) == count(right);
  }

  @Scalar(
      name = "bitmap_min",
      type = "BITMAP -> LARGEINT",
      doc = "The least value, or NULL if there is none.")
  static @Nullable Int128 min(Text bitmap, Invocation call) {
    return count(bitmap) == 0 ? null : call.spareNumber().set(0, read(bitmap).min());
  }

  @Scalar(
      name = "bitmap_max",
      type = "BITMAP -> LARGEINT",
      doc = "The greatest value, or NULL if there is none.")
  static @Nullable Int128 max(Text bitmap, Invocation call) {
    return count(bitmap) == 0 ? null : call.spareNumber().set(0, read(bitmap).max());
  }

  @Scalar(name = "bitmap_and", type = "BITMAP... -> BITMAP", doc = "The values that all have.")
  static TextBuilder and(Invocation call) {
    return fold(Bitmap::and, call);
  }

  @Scalar(name = "bitmap_or", type = "BITMAP... -> BITMAP", doc = "The values that any has.")
  static TextBuilder or(Invocation call) {
    return fold(Bitmap::or, call);
  }

  @Scalar(
      name = "bitmap_xor",
      type = "BITMAP... -> BITMAP",
      doc = "The values that an odd number of them have.")
  static TextBuilder xor(Invocation call) {
    return fold(Bitmap::xor, call);
  }

  @Scalar(
      name = {"bitmap_andnot", "bitmap_and_not", "bitmap_not"},
      type = "BITMAP, BITMAP -> BITMAP",
      doc = "The values of the first that the second lacks.")
  static TextBuilder andNot(Text left, Text right, Invocation call) {
    return Bitmaps.append(call.builder(), read(left).andNot(read(right)));
  }

  @Scalar(
      name = "bitmap_and_count",
      type = "BITMAP, BITMAP -> BIGINT",
      doc = "The number of values in `bitmap_and`.")
  static long andCount(Text left, Text right) {
    return Bitmaps.countCommon(left.address(), left.length(), right.address(), right.length());
  }

  @Scalar(
      name = "bitmap_or_count",
      type = "BITMAP, BITMAP -> BIGINT",
      doc = "The number of values in `bitmap_or`.")
  static long orCount(Text left, Text right) {
    return count(left) + count(right) - andCount(left, right);
  }

  @Scalar(
      name = "bitmap_xor_count",
      type = "BITMAP, BITMAP -> BIGINT",
      doc = "The number of values in `bitmap_xor`.")
  static long xorCount(Text left, Text right) {
    return count(left) + count(right) - 2 * andCount(left, right);
  }

  @Scalar(
      name = {"bitmap_andnot_count", "bitmap_and_not_count"},
      type = "BITMAP, BITMAP -> BIGINT",
      doc = "The number of values in `bitmap_andnot`.")
  static long andNotCount(Text left, Text right) {
    return count(left) - andCount(left, right);
  }

  @Scalar(
      name = "bitmap_remove",
      type = {"BITMAP, BIGINT -> BITMAP", "BITMAP, LARGEINT -> BITMAP"},
      doc = "The bitmap without the value.")
  static TextBuilder remove(Text bitmap, Int128 value, Invocation call) {
    if (!contains(bitmap, value)) {
      return call.builder().append(bitmap);
    }
    Bitmap single = new Bitmap();
    single.add(value.low());
    return Bitmaps.append(call.builder(), read(bitmap).andNot(single));
  }

  @Scalar(
      name = "sub_bitmap",
      type = "BITMAP, BIGINT, BIGINT -> BITMAP",
      doc =
          "Up to `length` values after the first `offset`, or from the end if that is negative."
              + " NULL if there are none.")
  static @Nullable TextBuilder slice(Text bitmap, long offset, long length, Invocation call) {
    long from = offset < 0 ? count(bitmap) + offset : offset;
    return from < 0 ? null : ranks(read(bitmap), from, LongMath.saturatedAdd(from, length), call);
  }

  @Scalar(
      name = "bitmap_subset_in_range",
      type = "BITMAP, BIGINT, BIGINT -> BITMAP",
      doc = "The values from `start` up to, but not including, `end`. NULL if there are none.")
  static @Nullable TextBuilder inRange(Text bitmap, long start, long end, Invocation call) {
    Bitmap values = read(bitmap);
    return ranks(values, values.rankOf(Math.max(0, start)), values.rankOf(Math.max(0, end)), call);
  }

  @Scalar(
      name = "bitmap_subset_limit",
      type = "BITMAP, BIGINT, BIGINT -> BITMAP",
      doc =
          "Up to `limit` values from `start` upwards, or downwards if `limit` is negative. NULL if"
              + " there are none.")
  static @Nullable TextBuilder limit(Text bitmap, long start, long limit, Invocation call) {
    Bitmap values = read(bitmap);
    if (limit < 0) {
      long end = start < 0 ? 0 : values.rankOf(start + 1);
      return ranks(values, Math.max(0, end + limit), end, call);
    }
    long from = values.rankOf(Math.max(0, start));
    return ranks(values, from, LongMath.saturatedAdd(from, limit), call);
  }

  static Bitmap read(Text bitmap) {
    return Bitmaps.read(bitmap.address(), bitmap.length());
  }

  private static @Nullable TextBuilder ranks(Bitmap values, long from, long to, Invocation call) {
    boolean none = to <= from || values.keepRanks(from, to).isEmpty();
    return none ? null : Bitmaps.append(call.builder(), values);
  }

  private static TextBuilder fold(BinaryOperator<Bitmap> operator, Invocation call) {
    Bitmap result = read(call.text(0));
    for (int i = 1; i < call.argumentCount(); i++) {
      result = operator.apply(result, read(call.text(i)));
    }
    return Bitmaps.append(call.builder(), result);
  }
}
