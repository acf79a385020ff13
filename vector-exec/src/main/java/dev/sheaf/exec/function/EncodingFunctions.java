package dev.sheaf.exec.function;

import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.vector.Hashes;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

final class EncodingFunctions {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private EncodingFunctions() {}

  @Scalar(
      name = "hex",
      type = "BIGINT -> VARCHAR",
      doc = "A number, or a string's bytes, in hexadecimal.")
  static TextBuilder hex(long x, Invocation call) {
    TextBuilder out = call.builder();
    for (int shift = (63 - Long.numberOfLeadingZeros(x | 1)) & ~3; shift >= 0; shift -= 4) {
      out.append(HEX.toLowHexDigit((int) (x >>> shift)));
    }
    return out;
  }

  @Scalar(
      name = "hex",
      type = {"VARCHAR -> VARCHAR", "VARBINARY -> VARCHAR"})
  static TextBuilder hex(Text x, Invocation call) {
    TextBuilder out = call.builder();
    for (int at = 0; at < x.length(); at++) {
      out.append(HEX.toHighHexDigit(x.byteAt(at))).append(HEX.toLowHexDigit(x.byteAt(at)));
    }
    return out;
  }

  @Scalar(
      name = {"unhex", "hex_decode_string"},
      type = "VARCHAR -> VARCHAR",
      doc = "The text whose UTF-8 bytes the digits spell. Anything else is an error.")
  static @Nullable TextBuilder unhex(Text digits, Invocation call) {
    TextBuilder out = hexDecode(digits, call);
    boolean isText = out == null || Utf8.isWellFormed(out.bytes(), 0, out.length());
    return isText ? out : call.failText();
  }

  @Scalar(
      name = "hex_decode_binary",
      type = "VARCHAR -> VARBINARY",
      doc = "The bytes that the digits spell.")
  static @Nullable TextBuilder hexDecode(Text digits, Invocation call) {
    TextBuilder out = call.builder();
    for (int at = 0; at < digits.length(); at += 2) {
      int high = digits.byteAt(at);
      int low = at + 1 < digits.length() ? digits.byteAt(at + 1) : 0;
      if (!HexFormat.isHexDigit(high) || !HexFormat.isHexDigit(low)) {
        return call.failText();
      }
      out.append(HexFormat.fromHexDigit(high) << 4 | HexFormat.fromHexDigit(low));
    }
    return out;
  }

  @Scalar(
      name = "md5",
      type = {"VARCHAR -> VARCHAR", "VARBINARY -> VARCHAR"},
      doc = "The MD5 digest, as 32 hexadecimal digits.")
  @SuppressWarnings("deprecation") // Guava warns off MD5, which is what the user asked for.
  static TextBuilder md5(Text x, Invocation call) {
    return call.builder().append(Hashing.md5().hashBytes(x.toArray()).toString());
  }

  @Scalar(
      name = "hash",
      type = "ANY... -> BIGINT",
      strict = false,
      doc =
          "A 64-bit hash of the arguments. It is never NULL, and does not change between versions.")
  static long hash(Invocation call) {
    // The seed keeps zero from hashing to itself.
    long hash = 1;
    for (int i = 0; i < call.argumentCount(); i++) {
      hash = Hashes.combine(hash, call.hash(i));
    }
    return Hashes.ofLong(hash);
  }
}
