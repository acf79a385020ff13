package dev.sheaf.exec.sketch;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Bitmaps as StarRocks and Doris export them. The first byte tells what follows, little-endian:
///
///      0  nothing
///      1  one u32
///      2  a Roaring bitmap
///      3  one u64
///      4  a varint, and so many pairs of a u32 upper half and a Roaring bitmap
///      5  a u8, and so many u64s (Doris; only read)
///     10  a u32, and so many u64s (StarRocks; only read)
public final class PeerBitmaps {
  private static final byte EMPTY = 0;
  private static final byte SINGLE_32 = 1;
  private static final byte ROARING_32 = 2;
  private static final byte SINGLE_64 = 3;
  private static final byte ROARING_64 = 4;
  private static final byte SHORT_SET = 5;
  private static final byte SET = 10;

  private PeerBitmaps() {}

  public static byte[] write(Bitmap bitmap) {
    int most = 16;
    for (RoaringBitmap part : bitmap.parts.values()) {
      most += Integer.BYTES + part.serializedSizeInBytes();
    }
    ByteBuffer out = ByteBuffer.allocate(most).order(ByteOrder.LITTLE_ENDIAN);
    long count = bitmap.count();
    boolean narrow = count == 0 || bitmap.max() >>> Integer.SIZE == 0;
    if (count == 0) {
      out.put(EMPTY);
    } else if (count == 1 && narrow) {
      out.put(SINGLE_32).putInt((int) bitmap.max());
    } else if (count == 1) {
      out.put(SINGLE_64).putLong(bitmap.max());
    } else if (narrow) {
      bitmap.parts.firstEntry().getValue().serialize(out.put(ROARING_32));
    } else {
      out.put(ROARING_64);
      for (int rest = bitmap.parts.size(); rest != 0; rest >>>= 7) {
        out.put((byte) (rest > 0x7F ? rest | 0x80 : rest));
      }
      bitmap.parts.forEach((upper, part) -> part.serialize(out.putInt(upper)));
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /// Null if the bytes are anything else.
  public static @Nullable Bitmap read(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    Bitmap bitmap = new Bitmap();
    try {
      return readInto(bitmap, in) && !in.hasRemaining() ? bitmap.withoutEmptyParts() : null;
    } catch (BufferUnderflowException _) {
      return null;
    }
  }

  /// Adds a Roaring bitmap from outside, or returns false if that is not what comes next.
  static boolean readPart(ByteBuffer in, int upper, Bitmap bitmap) {
    RoaringBitmap part = new RoaringBitmap();
    try {
      part.deserialize(in);
      in.position(in.position() + part.serializedSizeInBytes());
      if (!part.validate()) {
        return false;
      }
    } catch (IOException | RuntimeException _) {
      // The library has no one exception for bytes that it cannot read.
      return false;
    }
    bitmap.part(upper).or(part);
    return true;
  }

  private static boolean readInto(Bitmap bitmap, ByteBuffer in) {
    switch (in.get()) {
      case EMPTY -> {}
      case SINGLE_32 -> bitmap.add(Integer.toUnsignedLong(in.getInt()));
      case SINGLE_64 -> bitmap.add(in.getLong());
      case SHORT_SET -> readValues(bitmap, in, Byte.toUnsignedInt(in.get()));
      case SET -> readValues(bitmap, in, Integer.toUnsignedLong(in.getInt()));
      case ROARING_32 -> {
        return readPart(in, 0, bitmap);
      }
      case ROARING_64 -> {
        for (long parts = readVarint(in); parts != 0; parts--) {
          if (!readPart(in, in.getInt(), bitmap)) {
            return false;
          }
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void readValues(Bitmap bitmap, ByteBuffer in, long count) {
    for (long i = 0; i < count; i++) {
      bitmap.add(in.getLong());
    }
  }

  private static long readVarint(ByteBuffer in) {
    long value = 0;
    byte next = -1;
    for (int shift = 0; next < 0; shift += 7) {
      next = in.get();
      value |= (next & 0x7FL) << shift;
    }
    return value;
  }
}
