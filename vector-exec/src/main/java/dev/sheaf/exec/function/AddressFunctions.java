package dev.sheaf.exec.function;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.value.Int128;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// IP addresses. As a number one of version 4 is a BIGINT, and as bytes either is a VARBINARY.
final class AddressFunctions {
  private static final String TO_NUMBER = "VARCHAR -> BIGINT";
  private static final String TEST = "VARCHAR -> BOOLEAN";
  private static final int LONGEST = "ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255".length();
  private static final CharMatcher ADDRESS_CHARACTERS =
      CharMatcher.anyOf("0123456789abcdefABCDEF:.").precomputed();

  /// The upper half of the low 64 bits of an IPv6 address that stands for one of version 4.
  private static final long MAPPED = 0xFFFFL << 32;

  private AddressFunctions() {}

  /// A range such as `10.0.0.0/8`, by the 128 bits of its first address and of its mask.
  record Network(boolean isVersion4, long high, long low, long highMask, long lowMask) {
    static Network compile(String text) {
      int slash = text.indexOf('/');
      String host = text.substring(0, Math.max(slash, 0));
      boolean isVersion4 = host.indexOf(':') < 0;
      Int128 address = parse(host, new Int128());
      Integer length = Ints.tryParse(text.substring(slash + 1));
      if (address == null || length == null || length < 0 || length > (isVersion4 ? 32 : 128)) {
        throw Choices.invalid(text, "a range of addresses, such as '10.0.0.0/8'");
      }
      int bits = isVersion4 ? 96 + length : length;
      return new Network(
          isVersion4, address.high(), address.low(), leadingBits(bits), leadingBits(bits - 64));
    }

    private static long leadingBits(int count) {
      return count <= 0 ? 0 : -1L << (64 - Math.min(count, 64));
    }
  }

  @Scalar(
      name = {"inet_aton", "ipv4_string_to_num_or_null"},
      type = TO_NUMBER,
      doc = "The number of an address such as `10.0.0.1`, or NULL if it is none.")
  static long toNumberOrNull(Text address, Invocation call) {
    long number = parseVersion4(address);
    return number < 0 ? call.nullResult() : number;
  }

  @Scalar(
      name = "ipv4_string_to_num",
      type = TO_NUMBER,
      doc = "Like `inet_aton`, but an error if it is none.")
  static long toNumber(Text address) {
    long number = parseVersion4(address);
    if (number < 0) {
      throw Choices.invalid(address.toString(), "an IP address of version 4");
    }
    return number;
  }

  @Scalar(
      name = "ipv4_string_to_num_or_default",
      type = TO_NUMBER,
      doc = "Like `inet_aton`, but 0 if it is none.")
  static long toNumberOrZero(Text address) {
    return Math.max(parseVersion4(address), 0);
  }

  @Scalar(
      name = {"inet_ntoa", "ipv4_num_to_string"},
      type = "BIGINT -> VARCHAR",
      doc = "The address of this number, or NULL if there is none.")
  static @Nullable TextBuilder fromNumber(long number, Invocation call) {
    return number >>> Integer.SIZE != 0 ? null : appendVersion4(number, call.builder());
  }

  @Scalar(
      name = {"inet6_aton", "ipv6_string_to_num_or_null"},
      type = "VARCHAR -> VARBINARY",
      doc = "The 16 bytes of an address, or NULL if it is none. `10.0.0.1` is `::ffff:10.0.0.1`.")
  static @Nullable TextBuilder toBytes(Text address, Invocation call) {
    Int128 bits = parse(address, call);
    if (bits == null) {
      return null;
    }
    TextBuilder out = Words.append(call.builder(), Long.reverseBytes(bits.high()), Long.BYTES);
    return Words.append(out, Long.reverseBytes(bits.low()), Long.BYTES);
  }

  @Scalar(
      name = {"inet6_ntoa", "ipv6_num_to_string"},
      type = "VARBINARY -> VARCHAR",
      doc = "The shortest text of an address of 4 or 16 bytes, or NULL.")
  static @Nullable TextBuilder fromBytes(Text bytes, Invocation call) {
    TextBuilder out = call.builder();
    if (bytes.length() == Integer.BYTES || isMapped(bytes)) {
      long number = Long.reverseBytes(Words.get(bytes, bytes.length() - 4, 4)) >>> 32;
      return appendVersion4(number, bytes.length() == Integer.BYTES ? out : out.append("::ffff:"));
    }
    try {
      return bytes.length() == 16
          ? out.append(InetAddresses.toAddrString(InetAddress.getByAddress(bytes.toArray())))
          : null;
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  @Scalar(
      name = "is_ipv4_string",
      type = TEST,
      doc = "Whether the text is an address of version 4.")
  static boolean isVersion4(Text text) {
    return parseVersion4(text) >= 0;
  }

  @Scalar(
      name = "is_ipv6_string",
      type = TEST,
      doc = "Whether the text is an address of version 6.")
  static boolean isVersion6(Text text, Invocation call) {
    return !isVersion4(text) && parse(text, call) != null;
  }

  @Scalar(
      name = "is_ipv4_mapped",
      type = "VARBINARY -> BOOLEAN",
      doc = "Whether the bytes are an address such as `::ffff:10.0.0.1`.")
  static boolean isMapped(Text bytes) {
    return bytes.length() == 16
        && Words.get(bytes, 0, 8) == 0
        && Words.get(bytes, 8, 4) == 0xFFFF0000L;
  }

  @Scalar(
      name = "is_ip_address_in_range",
      type = "VARCHAR, VARCHAR -> BOOLEAN",
      doc = "Whether the address is in a `range` of its version, such as `10.0.0.0/8`.")
  static boolean isInRange(Text address, Network range, Invocation call) {
    Int128 bits = parse(address, call);
    if (bits == null) {
      throw Choices.invalid(address.toString(), "an IP address");
    }
    return ((bits.high() ^ range.high()) & range.highMask()) == 0
        && ((bits.low() ^ range.low()) & range.lowMask()) == 0
        && range.isVersion4() == isVersion4(address);
  }

  private static TextBuilder appendVersion4(long number, TextBuilder out) {
    for (int shift = 24; shift > 0; shift -= 8) {
      out.appendDigits(number >> shift & 0xFF, 1).append('.');
    }
    return out.appendDigits(number & 0xFF, 1);
  }

  /// Negative if the text is no address. The libraries would need a String for each row.
  private static long parseVersion4(Text text) {
    long number = 0;
    int at = 0;
    for (int part = 0; part < 4; part++) {
      int start = at;
      int value = 0;
      for (; at < text.length() && at < start + 3 && Character.isDigit(text.byteAt(at)); at++) {
        value = 10 * value + text.byteAt(at) - '0';
      }
      boolean ends = part == 3 ? at == text.length() : at < text.length() && text.byteAt(at) == '.';
      if (at++ == start || value > 0xFF || !ends) {
        return -1;
      }
      number = number << 8 | value;
    }
    return number;
  }

  private static @Nullable Int128 parse(Text text, Invocation call) {
    long number = parseVersion4(text);
    if (number >= 0) {
      return call.spareNumber().set(MAPPED | number);
    }
    return text.length() > LONGEST ? null : parse(text.toString(), call.spareNumber());
  }

  private static @Nullable Int128 parse(String text, Int128 into) {
    // The library would look up a scope, as in `fe80::1%eth0`, among the machine's interfaces.
    if (!ADDRESS_CHARACTERS.matchesAllOf(text) || !InetAddresses.isInetAddress(text)) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.wrap(InetAddresses.forString(text).getAddress());
    return bytes.capacity() == Integer.BYTES
        ? into.set(MAPPED | Integer.toUnsignedLong(bytes.getInt()))
        : into.set(bytes.getLong(), bytes.getLong());
  }
}
