package dev.sheaf.external.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Parquet's two ways to shorten an integer: packed bits, lowest first, and varints.
@SuppressWarnings("ByteBufferBackingArray") // Pages wrap whole arrays.
final class PackedBits {
  /// How far past a page's end its array must reach.
  static final int SLACK = 16;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private PackedBits() {}

  /// Unpacks `count` values of 0 to 64 bits, from a bit position in the array behind `page`.
  static void unpack(ByteBuffer page, long firstBit, int bits, long[] into, int offset, int count) {
    Damage.check(firstBit + (long) bits * count <= 8L * page.limit(), "a page ends too soon");
    byte[] bytes = page.array();
    long mask = bits == Long.SIZE ? -1L : (1L << bits) - 1;
    long bit = firstBit;
    for (int i = 0; i < count; i++, bit += bits) {
      int at = (int) (bit >>> 3);
      int shift = (int) bit & 7;
      long value = (long) LONGS.get(bytes, at) >>> shift;
      if (shift + bits > Long.SIZE) {
        value |= (long) bytes[at + Long.BYTES] << (Long.SIZE - shift);
      }
      into[offset + i] = value & mask;
    }
  }

  /// Moves past packed bits. Writers may leave out the padding of a page's last values.
  static void skip(ByteBuffer page, long bits) {
    page.position((int) Math.min(page.limit(), page.position() + bits / 8));
  }

  static long readVarint(ByteBuffer page) {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = page.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new Damage("a number has no end");
  }

  /// A varint that counts something.
  static int readCount(ByteBuffer page) {
    long count = readVarint(page);
    Damage.check(count >>> 31 == 0, "a count is impossible");
    return (int) count;
  }

  static long readZigzag(ByteBuffer page) {
    long value = readVarint(page);
    return (value >>> 1) ^ -(value & 1);
  }
}
