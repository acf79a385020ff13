package dev.sheaf.exec.function;

import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.sketch.Bitmap;
import dev.sheaf.exec.sketch.Bitmaps;
import dev.sheaf.exec.sketch.PeerBitmaps;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Int128;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/// Makes bitmaps of other types, and other types of bitmaps.
final class BitmapConversionFunctions {
  /// With the seed of StarRocks and Doris, so that bitmaps from them can be mixed with new ones.
  private static final Hasher32 MURMUR = Hashing.murmur3_32(104_729);

  private BitmapConversionFunctions() {}

  @Scalar(name = "bitmap_empty", type = "-> BITMAP", doc = "A bitmap of no values.")
  static TextBuilder empty(Invocation call) {
    return Bitmaps.appendEmpty(call.builder());
  }

  @Scalar(
      name = {"to_bitmap", "to_bitmap_with_check"},
      type = {"BIGINT -> BITMAP", "LARGEINT -> BITMAP"},
      doc = "A bitmap of one value. Anything but 0 to 2^64 - 1 is an error.")
  static TextBuilder toBitmap(Int128 value, Invocation call) {
    return Bitmaps.appendSingle(call.builder(), Bitmaps.member(value.high(), value.low()));
  }

  @Scalar(name = "to_bitmap", type = "VARCHAR -> BITMAP")
  static @Nullable TextBuilder toBitmap(Text value, Invocation call) {
    return fromList(value, 1, call);
  }

  @Scalar(
      name = "bitmap_hash",
      type = "VARCHAR -> BITMAP",
      strict = false,
      doc = "A bitmap of the text's 32-bit MurmurHash3. That of NULL is empty.")
  static TextBuilder hash(Text text, Invocation call) {
    if (call.isNull(0)) {
      return empty(call);
    }
    int hash = MURMUR.hashBytesToInt(call.builder().append(text).bytes(), 0, text.length());
    return Bitmaps.appendSingle(call.builder(), Integer.toUnsignedLong(hash));
  }

  @Scalar(
      name = "bitmap_hash64",
      type = "VARCHAR -> BITMAP",
      strict = false,
      doc = "A bitmap of a 63-bit hash of the text, which is Sheaf's own. That of NULL is empty.")
  static TextBuilder hash64(Text text, Invocation call) {
    return call.isNull(0) ? empty(call) : Bitmaps.appendSingle(call.builder(), call.hash(0) >>> 1);
  }

  @Scalar(
      name = "bitmap_from_string",
      type = "VARCHAR -> BITMAP",
      doc = "The bitmap of a list such as `'1, 2, 3'`. Anything else is an error.")
  static @Nullable TextBuilder fromString(Text list, Invocation call) {
    return list.length() == 0 ? empty(call) : fromList(list, Integer.MAX_VALUE, call);
  }

  @Scalar(
      name = "bitmap_to_string",
      type = "BITMAP -> VARCHAR",
      doc = "The values in ascending order, with commas between them.")
  static TextBuilder toText(Text bitmap, Invocation call) {
    TextBuilder out = call.builder();
    Bitmaps.forEach(
        bitmap.address(),
        bitmap.length(),
        value -> {
          if (out.length() > 0) {
            out.append(',');
          }
          if (value >= 0) {
            out.appendDigits(value, 1);
          } else {
            out.append(Long.toUnsignedString(value));
          }
        });
    return out;
  }

  @Scalar(
      name = {"array_to_bitmap", "bitmap_from_array"},
      type = "ARRAY<BIGINT> -> BITMAP",
      doc = "The bitmap of the elements that are not NULL. A negative one is an error.")
  static TextBuilder fromArray(NestedReader array, Invocation call) {
    Bitmap bitmap = new Bitmap();
    while (array.hasNext()) {
      Element element = array.next();
      if (!element.isNull()) {
        bitmap.add(Bitmaps.member(element.getLong() >> 63, element.getLong()));
      }
    }
    return Bitmaps.append(call.builder(), bitmap);
  }

  @Scalar(
      name = "bitmap_to_array",
      type = "BITMAP -> ARRAY<BIGINT>",
      doc = "The values in ascending order. One that is too large for BIGINT is an error.")
  static NestedBuilder toArray(Text bitmap, Invocation call) {
    NestedBuilder array = call.nestedBuilder();
    Bitmaps.forEach(
        bitmap.address(),
        bitmap.length(),
        value -> {
          if (value < 0) {
            throw new ArithmeticException();
          }
          array.addLong(value);
        });
    return array;
  }

  @Scalar(
      name = "bitmap_to_binary",
      type = "BITMAP -> VARBINARY",
      doc = "The bitmap in the format that StarRocks and Doris export.")
  static TextBuilder toBinary(Text bitmap, Invocation call) {
    byte[] bytes = PeerBitmaps.write(BitmapFunctions.read(bitmap));
    return call.builder().append(bytes, 0, bytes.length);
  }

  @Scalar(
      name = "bitmap_from_binary",
      type = "VARBINARY -> BITMAP",
      doc =
          "The bitmap from `bitmap_to_binary`, or from the bytes that a client gets for a BITMAP."
              + " Anything else is an error.")
  static @Nullable TextBuilder fromBinary(Text bytes, Invocation call) {
    return Bitmaps.isValid(bytes.address(), bytes.length())
        ? call.builder().append(bytes)
        : fromExported(bytes.toArray(), call);
  }

  @Scalar(
      name = "bitmap_to_base64",
      type = "BITMAP -> VARCHAR",
      doc = "`bitmap_to_binary`, in Base64.")
  static TextBuilder toBase64(Text bitmap, Invocation call) {
    byte[] text = Base64.getEncoder().encode(PeerBitmaps.write(BitmapFunctions.read(bitmap)));
    return call.builder().append(text, 0, text.length);
  }

  @Scalar(
      name = {"base64_to_bitmap", "bitmap_from_base64"},
      type = "VARCHAR -> BITMAP",
      doc = "The bitmap from `bitmap_to_base64`. Anything else is an error.")
  static @Nullable TextBuilder fromBase64(Text text, Invocation call) {
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(text.toArray());
    } catch (IllegalArgumentException _) {
      return call.failText();
    }
    return fromExported(bytes, call);
  }

  private static @Nullable TextBuilder fromExported(byte[] bytes, Invocation call) {
    Bitmap bitmap = PeerBitmaps.read(bytes);
    return bitmap == null ? call.failText() : Bitmaps.append(call.builder(), bitmap);
  }

  /// Reads up to `most` numbers, with commas between them and perhaps spaces around them.
  private static @Nullable TextBuilder fromList(Text list, int most, Invocation call) {
    Bitmap bitmap = null;
    for (int at = 0, count = 1; ; at++, count++) {
      at = skipSpaces(list, at);
      int start = at;
      Int128 value = call.spareNumber().set(0);
      for (; at < list.length() && list.byteAt(at) >= '0' && list.byteAt(at) <= '9'; at++) {
        value.multiply(10).add(list.byteAt(at) - '0');
      }
      boolean isNumber = at > start && value.high() == 0;
      at = skipSpaces(list, at);
      boolean isLast = at == list.length();
      if (!isNumber || !(isLast || (count < most && list.byteAt(at) == ','))) {
        return call.failText();
      }
      if (isLast && bitmap == null) {
        return Bitmaps.appendSingle(call.builder(), value.low());
      }
      bitmap = bitmap == null ? new Bitmap() : bitmap;
      bitmap.add(value.low());
      if (isLast) {
        return Bitmaps.append(call.builder(), bitmap);
      }
    }
  }

  private static int skipSpaces(Text text, int from) {
    int at = from;
    while (at < text.length() && text.byteAt(at) == ' ') {
      at++;
    }
    return at;
  }
}
