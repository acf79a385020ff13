package dev.sheaf.exec.nested;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;

/// How the values of one type are written inside an ARRAY, MAP or STRUCT.
///
/// A nested value is a run of entries, and an entry is one element for each of the type's parts: an
/// array has one part, a map has two, and a struct has one entry with a part for each field. An
/// element is a marker, `01` for NULL or else `02`, and then:
///
///     integer  1, 2, 4, 8 or 16 bytes by type, big-endian, with the sign bit flipped; NULL holds 0
///     real     the same, of the 8 bytes that `Reals.toOrdered` gives
///     string   its bytes, with `00` as `01 01` and `01` as `01 02`, and then `00`
///     nested   its entries, and then `00`
///
/// A map's entries are in the order of their keys, which are distinct and not NULL. So equal values
/// have equal bytes, and unsigned bytes order as values do: element by element, NULL first, and a
/// prefix before what extends it.
public final class Layout {
  static final byte END = 0;
  static final byte NULL = 1;
  static final byte PRESENT = 2;
  static final byte ESCAPE = 1;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  final DataType type;
  final Layout[] parts;

  /// The bytes of a number, or 0 if the type is none.
  final int width;

  /// The bytes of an entry whose parts are all numbers, or else 0.
  final int stride;

  Layout(DataType type) {
    this.type = type;
    this.parts = new Layout[type.fields().size()];
    this.width = widthOf(type);
    int bytes = 0;
    boolean fixed = true;
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new Layout(type.fields().get(i).type());
      bytes += 1 + parts[i].width;
      fixed &= parts[i].width > 0;
    }
    this.stride = fixed ? bytes : 0;
  }

  /// The bytes in which a number of this type is written, or 0 for any other type.
  public static int widthOf(DataType type) {
    return switch (type.kind()) {
      case NULL, BOOLEAN, TINYINT -> 1;
      case SMALLINT -> 2;
      case INT, DATE -> 4;
      case BIGINT, FLOAT, DOUBLE, DATETIME, TIMESTAMPTZ, TIME -> 8;
      case LARGEINT, DECIMAL -> type.isWide() ? 16 : 8;
      case CHAR, VARCHAR, VARBINARY, JSON, HLL, BITMAP, ARRAY, MAP, STRUCT -> 0;
    };
  }

  /// The address after the element that starts at `element`.
  long skip(long element) {
    if (width > 0) {
      return element + 1 + width;
    }
    return parts.length == 0 ? firstBelow(1, element + 1) + 1 : skipEntries(element + 1) + 1;
  }

  /// The number of entries in a value's bytes.
  int count(long start, int length) {
    if (stride > 0) {
      return length / stride;
    }
    if (parts.length == 1 && parts[0].parts.length == 0) {
      return countZeros(start, length);
    }
    int count = 0;
    for (long at = start; at < start + length; at = skipEntry(at)) {
      count++;
    }
    return count;
  }

  /// The address of the first byte that is less than `limit`, which is 1 or 2.
  static long firstBelow(int limit, long from) {
    for (long at = from; ; at += Long.BYTES) {
      long word = Memory.getLong(at);
      long found = (word - limit * ONES) & ~word & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /// Whether any of the lowest `bytes` of a word, or of all eight, must be escaped in a string.
  static boolean needsEscape(long word, int bytes) {
    return Long.numberOfTrailingZeros((word - 2 * ONES) & ~word & HIGH_BITS) >>> 3
        < Math.min(bytes, Long.BYTES);
  }

  /// Copies a string's bytes without their escapes, and returns how many that leaves.
  static int unescape(long from, long to) {
    int length = 0;
    for (long at = from; Memory.getByte(at) != END; at++) {
      byte next = Memory.getByte(at);
      Memory.putByte(to + length++, next == ESCAPE ? (byte) (Memory.getByte(++at) - 1) : next);
    }
    return length;
  }

  /// The number in an element of up to 8 bytes, or the upper half of a wider one.
  static long readNumber(long element, int width) {
    return (Long.reverseBytes(Memory.getLong(element + 1)) ^ Long.MIN_VALUE) >> (-8 * width);
  }

  static long readLowHalf(long element) {
    return Long.reverseBytes(Memory.getLong(element + 1 + Long.BYTES));
  }

  long skipEntry(long entry) {
    if (stride > 0) {
      return entry + stride;
    }
    long at = entry;
    for (Layout part : parts) {
      at = part.skip(at);
    }
    return at;
  }

  private long skipEntries(long first) {
    long at = first;
    while (Memory.getByte(at) != END) {
      at = skipEntry(at);
    }
    return at;
  }

  private static int countZeros(long start, int length) {
    int count = 0;
    for (int at = 0; at < length; at += Long.BYTES) {
      long word = Memory.getLong(start + at);
      long zeros = ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS;
      count += Long.bitCount(zeros << (8 * Math.max(0, at + Long.BYTES - length)));
    }
    return count;
  }
}
