package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import java.util.Arrays;
import java.util.List;

/// Keys of any type, side by side: their hash, a bit for each that is NULL, the numbers, and then
/// the strings' views. A NULL key's words are zero.
final class WideKeys implements KeyFormat {
  private final List<DataType> types;
  private final int[] offsets;
  private final int[] widths;
  private final int plainBytes;
  private final int bytes;

  WideKeys(List<DataType> types) {
    this.types = types;
    this.offsets = new int[types.size()];
    this.widths = new int[types.size()];
    Arrays.setAll(
        widths, key -> isString(key) || types.get(key).isWide() ? WideVector.WIDTH : Long.BYTES);
    int next = Long.BYTES * (1 + Bits.words(types.size()));
    for (int key = 0; key < offsets.length; key++) {
      if (!isString(key)) {
        offsets[key] = next;
        next += widths[key];
      }
    }
    this.plainBytes = next;
    for (int key = 0; key < offsets.length; key++) {
      if (isString(key)) {
        offsets[key] = next;
        next += Views.BYTES;
      }
    }
    this.bytes = next;
  }

  @Override
  public int words() {
    return bytes / Long.BYTES;
  }

  /// Writes each row's keys. Long strings go on pointing into the vectors.
  void encode(List<Vector> keys, int rows, long to, VectorBuffer flat, RowHashes hasher) {
    Memory.fill(to, (long) rows * bytes, (byte) 0);
    List<Vector> cut = keys.stream().map(key -> key.slice(0, rows)).toList();
    long[] hashes = hasher.of(cut, rows);
    for (int key = 0; key < offsets.length; key++) {
      FlatVector values = flat.flatten(cut.get(key));
      for (int row = 0; row < rows; row++) {
        long group = to + (long) row * bytes;
        if (values.isNull(row)) {
          Count.increase(nullWord(group, key), 1L << key);
        } else {
          put(key, values, row, group + offsets[key]);
        }
      }
    }
    for (int row = 0; row < rows; row++) {
      Memory.putLong(to + (long) row * bytes, hashes[row]);
    }
  }

  /// One key of some groups.
  FlatVector decode(int key, States keys, Groups groups, VectorBuffer into, Kernels kernels) {
    int count = groups.count();
    int width = widths[key];
    boolean real = types.get(key).isFloatingPoint();
    long address = into.reserve(count, width);
    long[] validity = into.validity(count);
    Bits.fill(validity, count, true);
    for (int i = 0; i < count; i++) {
      long group = keys.at(groups.get(i), 0);
      long from = group + offsets[key];
      if (width > Long.BYTES) {
        Views.copy(from, address + (long) width * i);
      } else if (real) {
        Memory.putDouble(address + 8L * i, Reals.fromOrdered(Memory.getLong(from)));
      } else {
        Memory.putLong(address + 8L * i, Memory.getLong(from));
      }
      validity[i >>> 6] &= ~(((Memory.getLong(nullWord(group, key)) >>> key) & 1) << i);
    }
    long[] valid = Bits.count(validity, count) == count ? null : validity;
    return switch (types.get(key).physical()) {
      case BYTES -> new BytesVector(address, count, valid);
      case REAL -> new RealVector(address, count, valid);
      case INTEGER ->
          width > Long.BYTES
              ? new WideVector(address, count, valid)
              : IntegerVector.measured(address, width, count, valid, kernels);
    };
  }

  /// Whether two groups have the same keys.
  boolean equal(long left, long right) {
    for (int at = 0; at < plainBytes; at += Long.BYTES) {
      if (Memory.getLong(left + at) != Memory.getLong(right + at)) {
        return false;
      }
    }
    for (int at = plainBytes; at < bytes; at += Views.BYTES) {
      if (!Views.equal(left + at, right + at)) {
        return false;
      }
    }
    return true;
  }

  /// Gives a group its own copy of its long strings.
  void detach(long group, ByteArena strings) {
    for (int at = plainBytes; at < bytes; at += Views.BYTES) {
      Views.detach(group + at, strings);
    }
  }

  private void put(int key, FlatVector values, int row, long to) {
    switch (values) {
      case RealVector reals -> Memory.putLong(to, Reals.toOrdered(reals.getDouble(row)));
      case BytesVector _, WideVector _ -> Views.copy(values.address() + 16L * row, to);
      case IntegerVector integers -> {
        Memory.putLong(to, integers.getLong(row));
        if (widths[key] > Long.BYTES) {
          Memory.putLong(to + Long.BYTES, integers.getLong(row) >> 63);
        }
      }
    }
  }

  private static long nullWord(long group, int key) {
    return group + Long.BYTES * (1L + (key >>> 6));
  }

  private boolean isString(int key) {
    return types.get(key).physical() == PhysicalType.BYTES;
  }
}
