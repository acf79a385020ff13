package dev.sheaf.exec.vector;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.kernel.PlainHashKernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.type.Value;
import java.math.BigInteger;
import java.util.Arrays;

/// 64-bit hashes of values, the same at every width and in every encoding. Buckets and bloom
/// filters store their results, so they are part of the storage format and never change.
public final class Hashes {
  private static final long NULL = 0x2545F4914F6CDD1DL;
  private static final Hasher64 BYTES = Hashing.wyhashFinal4();
  private static final OffHeap OFF_HEAP = new OffHeap();

  private Hashes() {}

  /// A bijection.
  public static long ofLong(long value) {
    return PlainHashKernels.mix(value);
  }

  public static long ofHalves(long high, long low) {
    return ofLong(low ^ ofLong(high - (low >> 63)));
  }

  public static long ofView(long view) {
    return ofBytes(Views.data(view), Views.length(view));
  }

  public static long ofBytes(long address, int length) {
    return BYTES.hashBytesToLong(OFF_HEAP, address, length, OFF_HEAP);
  }

  /// Quicker than [#ofView] for short strings, but another function: for tables in memory only.
  public static long ofViewInMemory(long view) {
    if (Views.length(view) > Views.MAX_INLINE) {
      return ofView(view);
    }
    return ofLong(Memory.getLong(view) + Memory.getLong(view + 8) * 0x9E3779B97F4A7C15L);
  }

  public static long of(Value value) {
    return switch (value) {
      case Value.Null _ -> NULL;
      case Value.Int(long number) -> ofLong(number);
      case Value.Wide(BigInteger wide) ->
          ofHalves(wide.shiftRight(Long.SIZE).longValue(), wide.longValue());
      case Value.Real(double real) -> ofLong(Reals.toOrdered(real));
      case Value.Bytes(byte[] bytes) -> BYTES.hashBytesToLong(bytes);
    };
  }

  /// The hash of a row so far, extended by one more column's. A row's hash starts at zero.
  public static long combine(long row, long column) {
    return PlainHashKernels.extend(row, column);
  }

  /// Picks a row's bucket. The multiplication keeps a bucket's rows from sharing the upper bits of
  /// their hashes, which bloom filters and hash tables rely on being spread.
  public static int bucketOf(long rowHash, int buckets) {
    return (int) Math.unsignedMultiplyHigh(rowHash * 0xD6E8FEB86659FD93L, buckets);
  }

  /// Extends the first `vector.length()` of `hashes` by [#combine].
  public static void combine(long[] hashes, Vector vector, Kernels kernels) {
    int rows = vector.length();
    switch (vector) {
      case IntegerVector integers -> {
        kernels.hash().extendAll(integers.address(), integers.width(), rows, hashes);
        // A column's hash is added to its row's, so it can be taken back.
        Bits.forEachClear(
            integers.validity(), rows, row -> hashes[row] += NULL - ofLong(integers.getLong(row)));
      }
      case FlatVector flat -> {
        for (int row = 0; row < rows; row++) {
          hashes[row] = combine(hashes[row], ofRow(flat, row));
        }
      }
      case ConstantVector constant -> {
        long hash = ofRow(constant.value(), 0);
        for (int row = 0; row < rows; row++) {
          hashes[row] = combine(hashes[row], hash);
        }
      }
      case DictionaryVector coded -> combineCoded(hashes, coded);
    }
  }

  public static long ofRow(FlatVector vector, int row) {
    if (vector.isNull(row)) {
      return NULL;
    }
    return switch (vector) {
      case IntegerVector integers -> ofLong(integers.getLong(row));
      case WideVector wide -> ofHalves(wide.high(row), wide.low(row));
      case RealVector reals -> ofLong(Reals.toOrdered(reals.getDouble(row)));
      case BytesVector strings -> ofView(strings.view(row));
    };
  }

  private static void combineCoded(long[] hashes, DictionaryVector vector) {
    FlatVector entries = vector.dictionary().entries();
    IntegerVector codes = vector.codes();
    boolean hashOnce = entries.length() < codes.length();
    long[] entryHashes = new long[hashOnce ? entries.length() : 0];
    Arrays.setAll(entryHashes, code -> ofRow(entries, code));
    for (int row = 0; row < codes.length(); row++) {
      int code = (int) codes.getLong(row);
      long hash = hashOnce ? entryHashes[code] : ofRow(entries, code);
      hashes[row] = combine(hashes[row], codes.isNull(row) ? NULL : hash);
    }
  }

  /// Lets the hasher read by address.
  private static final class OffHeap implements ByteAccess<OffHeap> {
    @Override
    public byte getByte(OffHeap unused, long address) {
      return Memory.getByte(address);
    }

    @Override
    public int getInt(OffHeap unused, long address) {
      return Memory.getInt(address);
    }

    @Override
    public long getLong(OffHeap unused, long address) {
      return Memory.getLong(address);
    }
  }
}
