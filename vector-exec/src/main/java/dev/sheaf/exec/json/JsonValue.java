package dev.sheaf.exec.json;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import org.jspecify.annotations.Nullable;

/// A movable window on a stored JSON value, on the heap or off it.
///
/// A value does not hold its own length, and every value inside one is a whole value too.
///
///     first byte  3 bits: the version, 1   2 bits: w   3 bits: the [JsonKind]
///     a number    its text, as it was written
///     a string    its UTF-8, without escapes
///     an array    its parts, side by side; the offset of each part's end; the number of parts.
///                 These numbers have 2^w bytes each, little-endian
///     an object   the same, with two parts for each member: the key's UTF-8, then the value.
///                 Keys are distinct, and in the order of their bytes
public final class JsonValue {
  /// The most arrays and objects that may lie inside one another.
  public static final int MAX_DEPTH = 100;

  static final int VERSION = 1;

  private static final JsonKind[] KINDS = JsonKind.values();

  private byte @Nullable [] heap;
  private long start;
  private int length;
  private JsonKind kind = JsonKind.NULL;
  private int width;
  private int parts;
  private int table;
  private @Nullable JsonValue inner;

  public JsonValue at(Text stored) {
    return moveTo(null, stored.address(), stored.length());
  }

  public JsonValue at(byte[] stored, int from, int to) {
    return moveTo(stored, from, to - from);
  }

  public JsonKind kind() {
    return kind;
  }

  /// The number of elements or members, which is 0 for a scalar.
  public int size() {
    return kind == JsonKind.OBJECT ? parts / 2 : parts;
  }

  /// An element, or a member's value. Every call moves the same window, which this one owns.
  public JsonValue child(int index) {
    int part = kind == JsonKind.OBJECT ? 2 * index + 1 : index;
    if (inner == null) {
      inner = new JsonValue();
    }
    int from = startOf(part);
    return inner.moveTo(heap, start + from, endOf(part) - from);
  }

  /// The index of the member whose key is the first `keyLength` bytes of `key`, or -1.
  public int indexOf(byte[] key, int keyLength) {
    int low = 0;
    int high = kind == JsonKind.OBJECT ? size() - 1 : -1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int order = compareKey(middle, key, keyLength);
      if (order == 0) {
        return middle;
      }
      if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -1;
  }

  public TextBuilder appendKey(int index, TextBuilder out) {
    return append(startOf(2 * index), endOf(2 * index), out);
  }

  /// Appends a string's characters or a number's digits.
  public TextBuilder appendContent(TextBuilder out) {
    return append(1, length, out);
  }

  public TextBuilder appendStored(TextBuilder out) {
    return length == 0 ? out.append(tag(JsonKind.NULL, 1)) : append(0, length, out);
  }

  /// Whether it has more than so many levels of arrays and objects.
  boolean isDeeperThan(int levels) {
    // Each level takes two bytes or more.
    if (!kind.isContainer() || length <= 2 * levels) {
      return false;
    }
    boolean deeper = levels == 0;
    for (int i = 0; i < size() && !deeper; i++) {
      deeper = child(i).isDeeperThan(levels - 1);
    }
    return deeper;
  }

  static int tag(JsonKind kind, int width) {
    return VERSION << 5 | Integer.numberOfTrailingZeros(width) << 3 | kind.ordinal();
  }

  static SheafException tooDeep() {
    return new SheafException(
        ErrorCode.LIMIT_EXCEEDED, "JSON may not be nested more than " + MAX_DEPTH + " levels deep");
  }

  @SuppressWarnings("ReferenceEquality") // The same array, not an equal one.
  private JsonValue moveTo(byte @Nullable [] array, long first, int bytes) {
    // Storing a reference costs a barrier of the garbage collector.
    if (heap != array) {
      heap = array;
    }
    start = first;
    length = bytes;
    int tag = bytes == 0 ? tag(JsonKind.NULL, 1) : byteAt(0);
    if (tag >> 5 != VERSION) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA, "A JSON value has the unknown format version " + (tag >> 5));
    }
    kind = KINDS[tag & 7];
    width = 1 << (tag >> 3 & 3);
    parts = kind.isContainer() ? numberAt(bytes - width) : 0;
    table = bytes - width * (parts + 1);
    return this;
  }

  private int compareKey(int index, byte[] key, int keyLength) {
    int from = startOf(2 * index);
    int ownLength = endOf(2 * index) - from;
    for (int i = 0; i < Math.min(ownLength, keyLength); i++) {
      int order = byteAt(from + i) - (key[i] & 0xFF);
      if (order != 0) {
        return order;
      }
    }
    return ownLength - keyLength;
  }

  private int startOf(int part) {
    return part == 0 ? 1 : endOf(part - 1);
  }

  private int endOf(int part) {
    return numberAt(table + width * part);
  }

  private int numberAt(int offset) {
    int number = byteAt(offset);
    if (width > 1) {
      number |= byteAt(offset + 1) << 8;
    }
    return width > 2 ? number | byteAt(offset + 2) << 16 | byteAt(offset + 3) << 24 : number;
  }

  private int byteAt(int offset) {
    return (heap == null ? Memory.getByte(start + offset) : heap[(int) start + offset]) & 0xFF;
  }

  private TextBuilder append(int from, int to, TextBuilder out) {
    if (heap != null) {
      return out.append(heap, (int) start + from, (int) start + to);
    }
    int at = out.extend(to - from);
    Memory.copy(start + from, out.bytes(), at, to - from);
    return out;
  }
}
