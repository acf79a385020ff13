package dev.sheaf.exec.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorSpecies;
import org.apache.arrow.memory.util.MemoryUtil;

/// Reads and writes off-heap memory by address, little-endian and unchecked.
///
/// Callers check their bounds once per call, not per value. Every [Buffer] and cached page is
/// followed by [#SLACK] bytes, so a loop may overrun its last value by one SIMD register.
public final class Memory {
  public static final int SLACK = 64;

  // The JIT keeps one type profile for all loads from segments. A constant segment needs none, so
  // other code in the JVM cannot slow the kernels down.
  @SuppressWarnings("restricted")
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;

  private static final VarHandle INTS = ValueLayout.JAVA_INT.varHandle();
  private static final VarHandle LONGS = ValueLayout.JAVA_LONG.varHandle();

  private Memory() {}

  public static byte getByte(long address) {
    return MemoryUtil.getByte(address);
  }

  public static short getShort(long address) {
    return MemoryUtil.getShort(address);
  }

  public static int getInt(long address) {
    return MemoryUtil.getInt(address);
  }

  public static long getLong(long address) {
    return MemoryUtil.getLong(address);
  }

  public static double getDouble(long address) {
    return Double.longBitsToDouble(getLong(address));
  }

  /// The signed integer at `index` of an array whose elements have 1, 2, 4 or 8 bytes.
  public static long getInteger(long address, int width, long index) {
    // Branches, unlike a switch, are hoisted out of the caller's loop.
    if (width <= 2) {
      return width == 1 ? getByte(address + index) : getShort(address + 2 * index);
    }
    return width == 4 ? getInt(address + 4 * index) : getLong(address + 8 * index);
  }

  public static void putByte(long address, byte value) {
    MemoryUtil.putByte(address, value);
  }

  public static void putShort(long address, short value) {
    MemoryUtil.putShort(address, value);
  }

  public static void putInt(long address, int value) {
    MemoryUtil.putInt(address, value);
  }

  public static void putLong(long address, long value) {
    MemoryUtil.putLong(address, value);
  }

  public static void putDouble(long address, double value) {
    putLong(address, Double.doubleToRawLongBits(value));
  }

  public static void putInteger(long address, int width, long index, long value) {
    if (width == 8) {
      putLong(address + 8 * index, value);
    } else if (width == 4) {
      putInt(address + 4 * index, (int) value);
    } else if (width == 2) {
      putShort(address + 2 * index, (short) value);
    } else {
      putByte(address + index, (byte) value);
    }
  }

  // The four atomic updates need aligned addresses.

  public static boolean compareAndSetLong(long address, long expected, long value) {
    return LONGS.compareAndSet(ALL, address, expected, value);
  }

  public static long getAndOrLong(long address, long bits) {
    return (long) LONGS.getAndBitwiseOr(ALL, address, bits);
  }

  public static int getAndAddInt(long address, int addend) {
    return (int) INTS.getAndAdd(ALL, address, addend);
  }

  public static int compareAndExchangeInt(long address, int expected, int value) {
    return (int) INTS.compareAndExchange(ALL, address, expected, value);
  }

  /// The ranges may overlap.
  public static void copy(long from, long to, long bytes) {
    MemoryUtil.copyMemory(from, to, bytes);
  }

  public static void copy(byte[] from, int offset, long to, int bytes) {
    Objects.checkFromIndexSize(offset, bytes, from.length);
    MemoryUtil.copyToMemory(from, offset, to, bytes);
  }

  public static void copy(long from, byte[] to, int offset, int bytes) {
    Objects.checkFromIndexSize(offset, bytes, to.length);
    MemoryUtil.copyFromMemory(from, to, offset, bytes);
  }

  public static void copy(long from, int[] to, int count) {
    MemorySegment.copy(ALL, ValueLayout.JAVA_INT_UNALIGNED, from, to, 0, count);
  }

  public static void copy(long from, long[] to, int count) {
    MemorySegment.copy(ALL, ValueLayout.JAVA_LONG_UNALIGNED, from, to, 0, count);
  }

  public static void copy(long[] from, long to, int count) {
    MemorySegment.copy(from, 0, ALL, ValueLayout.JAVA_LONG_UNALIGNED, to, count);
  }

  public static byte[] toArray(long address, int bytes) {
    byte[] array = new byte[bytes];
    copy(address, array, 0, bytes);
    return array;
  }

  public static void fill(long address, long bytes, byte value) {
    MemoryUtil.setMemory(address, bytes, value);
  }

  /// A view for libraries that take buffers, valid as long as the memory is.
  public static ByteBuffer asByteBuffer(long address, int bytes) {
    return ALL.asSlice(address, bytes).asByteBuffer().order(ORDER);
  }

  public static ByteVector loadBytes(VectorSpecies<Byte> species, long address) {
    return ByteVector.fromMemorySegment(species, ALL, address, ORDER);
  }

  public static ShortVector loadShorts(VectorSpecies<Short> species, long address) {
    return ShortVector.fromMemorySegment(species, ALL, address, ORDER);
  }

  public static IntVector loadInts(VectorSpecies<Integer> species, long address) {
    return IntVector.fromMemorySegment(species, ALL, address, ORDER);
  }

  public static LongVector loadLongs(VectorSpecies<Long> species, long address) {
    return LongVector.fromMemorySegment(species, ALL, address, ORDER);
  }

  public static DoubleVector loadDoubles(VectorSpecies<Double> species, long address) {
    return DoubleVector.fromMemorySegment(species, ALL, address, ORDER);
  }

  public static void store(long address, ByteVector values) {
    values.intoMemorySegment(ALL, address, ORDER);
  }

  public static void store(long address, ShortVector values) {
    values.intoMemorySegment(ALL, address, ORDER);
  }

  public static void store(long address, IntVector values) {
    values.intoMemorySegment(ALL, address, ORDER);
  }

  public static void store(long address, LongVector values) {
    values.intoMemorySegment(ALL, address, ORDER);
  }

  public static void store(long address, DoubleVector values) {
    values.intoMemorySegment(ALL, address, ORDER);
  }
}
