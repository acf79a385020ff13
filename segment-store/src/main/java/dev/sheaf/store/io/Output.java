package dev.sheaf.store.io;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiConsumer;

/// Bytes being written, off-heap and little-endian.
public final class Output {
  private final Buffer buffer;
  private int size;

  public Output(Workspace workspace) {
    this.buffer = workspace.newBuffer();
  }

  public long address() {
    return buffer.grow(size);
  }

  public int size() {
    return size;
  }

  /// Appends `bytes` for the caller to fill. The address holds until the next append.
  public long append(int bytes) {
    int start = size;
    size = Math.addExact(size, bytes);
    return buffer.grow(size) + start;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public void release() {
    size = 0;
    buffer.release();
  }

  public void putByte(int value) {
    Memory.putByte(append(Byte.BYTES), (byte) value);
  }

  public void putInt(int value) {
    Memory.putInt(append(Integer.BYTES), value);
  }

  public void putLong(long value) {
    Memory.putLong(append(Long.BYTES), value);
  }

  public void putBytes(long address, int bytes) {
    Memory.copy(address, append(bytes), bytes);
  }

  /// A tag, and then the value in the form that the tag names.
  public void putValue(Value value) {
    switch (value) {
      case Value.Null _ -> putByte(Input.NULL);
      case Value.Int(long number) -> {
        putByte(Input.INT);
        putLong(number);
      }
      case Value.Wide(BigInteger wide) -> {
        putByte(Input.WIDE);
        putLong(wide.shiftRight(Long.SIZE).longValue());
        putLong(wide.longValue());
      }
      case Value.Real(double real) -> {
        putByte(Input.REAL);
        putLong(Double.doubleToRawLongBits(real));
      }
      case Value.Bytes(byte[] bytes) -> {
        putByte(Input.BYTES);
        putInt(bytes.length);
        Memory.copy(bytes, 0, append(bytes.length), bytes.length);
      }
    }
  }

  public <T> void putList(List<T> items, BiConsumer<T, Output> writer) {
    putInt(items.size());
    items.forEach(item -> writer.accept(item, this));
  }
}
