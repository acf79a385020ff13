package dev.sheaf.exec.sketch;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongConsumer;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/// The bytes of a BITMAP value, which are stored and so never change within a version. Numbers are
/// unsigned and little-endian.
///
///     0  u8  version, 1
///     1  u8  0: up to 32 values follow, as ascending u64s
///            1: the number of values follows as a u64, and then for each upper half, ascending:
///                 u32 the upper half, u32 a length, and so many bytes of a Roaring bitmap
///
/// One value thus fits inside a string's view.
public final class Bitmaps {
  public static final int SINGLE_BYTES = 10;

  private static final int MAX_LISTED = 32;
  private static final int HEADER_BYTES = 2;
  private static final int PART_HEADER_BYTES = 2 * Integer.BYTES;
  private static final byte VERSION = 1;
  private static final byte LIST = 0;
  private static final byte PARTS = 1;

  private Bitmaps() {}

  public static Value empty() {
    return Value.of(new byte[] {VERSION, LIST});
  }

  public static TextBuilder appendEmpty(TextBuilder out) {
    return out.append(VERSION).append(LIST);
  }

  public static TextBuilder appendSingle(TextBuilder out, long value) {
    return LittleEndian.append(appendEmpty(out), value, Long.BYTES);
  }

  public static void writeSingle(long address, long value) {
    Memory.putByte(address, VERSION);
    Memory.putByte(address + 1, LIST);
    Memory.putLong(address + HEADER_BYTES, value);
  }

  /// A 128-bit integer as a bitmap's value, or an error if it cannot be one.
  public static long member(long high, long low) {
    if (high != 0) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "A BITMAP holds 0 to 18446744073709551615, not "
              + Value.ofHalves(high, low).asBigInteger());
    }
    return low;
  }

  public static long count(long bitmap, int length) {
    return isList(bitmap)
        ? (length - HEADER_BYTES) / Long.BYTES
        : Memory.getLong(bitmap + HEADER_BYTES);
  }

  /// Searches the bytes where they lie.
  public static boolean contains(long bitmap, int length, long value) {
    long end = bitmap + length;
    if (isList(bitmap)) {
      boolean found = false;
      for (long at = bitmap + HEADER_BYTES; at < end; at += Long.BYTES) {
        found |= Memory.getLong(at) == value;
      }
      return found;
    }
    for (long at = firstPart(bitmap); at < end; at = nextPart(at)) {
      if (Memory.getInt(at) == (int) (value >>> Integer.SIZE)) {
        return partAt(at).contains((int) value);
      }
    }
    return false;
  }

  /// The size of the intersection.
  public static long countCommon(long left, int leftLength, long right, int rightLength) {
    if (!isList(left)) {
      return isList(right)
          ? countCommon(right, rightLength, left, leftLength)
          : countCommonParts(left, leftLength, right, rightLength);
    }
    long count = 0;
    for (long at = left + HEADER_BYTES; at < left + leftLength; at += Long.BYTES) {
      count += contains(right, rightLength, Memory.getLong(at)) ? 1 : 0;
    }
    return count;
  }

  /// Visits the values in ascending order.
  public static void forEach(long bitmap, int length, LongConsumer visitor) {
    if (!isList(bitmap)) {
      read(bitmap, length).forEach(visitor);
      return;
    }
    for (long at = bitmap + HEADER_BYTES; at < bitmap + length; at += Long.BYTES) {
      visitor.accept(Memory.getLong(at));
    }
  }

  public static Bitmap read(long bitmap, int length) {
    return addTo(new Bitmap(), bitmap, length);
  }

  public static Bitmap addTo(Bitmap union, long bitmap, int length) {
    long end = bitmap + length;
    if (isList(bitmap)) {
      for (long at = bitmap + HEADER_BYTES; at < end; at += Long.BYTES) {
        union.add(Memory.getLong(at));
      }
      return union;
    }
    for (long at = firstPart(bitmap); at < end; at = nextPart(at)) {
      union.part(Memory.getInt(at)).or(new RoaringBitmap(partAt(at)));
    }
    return union;
  }

  /// Puts a bitmap in its smallest form, and returns the bytes that [#write] will then take.
  public static long prepare(Bitmap bitmap) {
    long count = bitmap.count();
    if (count <= MAX_LISTED) {
      return HEADER_BYTES + count * Long.BYTES;
    }
    long bytes = HEADER_BYTES + Long.BYTES;
    for (RoaringBitmap part : bitmap.parts.values()) {
      part.runOptimize();
      bytes += PART_HEADER_BYTES + (long) part.serializedSizeInBytes();
    }
    return bytes;
  }

  public static void write(Bitmap bitmap, ByteBuffer out) {
    long count = bitmap.count();
    out.order(ByteOrder.LITTLE_ENDIAN).put(VERSION);
    if (count <= MAX_LISTED) {
      out.put(LIST);
      bitmap.forEach(out::putLong);
      return;
    }
    out.put(PARTS).putLong(count);
    bitmap.parts.forEach(
        (upper, part) -> part.serialize(out.putInt(upper).putInt(part.serializedSizeInBytes())));
  }

  public static TextBuilder append(TextBuilder out, Bitmap bitmap) {
    long bytes = prepare(bitmap);
    out.reserve(bytes);
    ByteBuffer buffer = ByteBuffer.allocate((int) bytes);
    write(bitmap, buffer);
    return out.append(buffer.array(), 0, buffer.position());
  }

  /// Whether bytes from outside are a bitmap, exactly as [#write] would make them. Nothing else
  /// here checks.
  public static boolean isValid(long bitmap, int length) {
    ByteBuffer in = Memory.asByteBuffer(bitmap, length);
    Bitmap values = new Bitmap();
    if (length < HEADER_BYTES || Memory.getByte(bitmap) != VERSION) {
      return false;
    }
    if (isList(bitmap)) {
      for (in.position(HEADER_BYTES); in.remaining() >= Long.BYTES; ) {
        values.add(in.getLong());
      }
    } else {
      in.position(Math.min(length, HEADER_BYTES + Long.BYTES));
      while (in.remaining() >= PART_HEADER_BYTES) {
        int upper = (int) in.getLong();
        if (!PeerBitmaps.readPart(in, upper, values)) {
          return false;
        }
      }
    }
    if (prepare(values.withoutEmptyParts()) != length) {
      return false;
    }
    ByteBuffer rewritten = ByteBuffer.allocate(length);
    write(values, rewritten);
    return rewritten.flip().equals(in.clear());
  }

  private static long countCommonParts(long left, int leftLength, long right, int rightLength) {
    long count = 0;
    for (long own = firstPart(left), other = firstPart(right);
        own < left + leftLength && other < right + rightLength; ) {
      int order = Integer.compareUnsigned(Memory.getInt(own), Memory.getInt(other));
      if (order == 0) {
        count += ImmutableRoaringBitmap.and(partAt(own), partAt(other)).getLongCardinality();
      }
      own = order <= 0 ? nextPart(own) : own;
      other = order >= 0 ? nextPart(other) : other;
    }
    return count;
  }

  private static boolean isList(long bitmap) {
    return Memory.getByte(bitmap + 1) == LIST;
  }

  private static long firstPart(long bitmap) {
    return bitmap + HEADER_BYTES + Long.BYTES;
  }

  private static long nextPart(long part) {
    return part + PART_HEADER_BYTES + Memory.getInt(part + Integer.BYTES);
  }

  private static ImmutableRoaringBitmap partAt(long part) {
    return new ImmutableRoaringBitmap(
        Memory.asByteBuffer(part + PART_HEADER_BYTES, Memory.getInt(part + Integer.BYTES)));
  }
}
