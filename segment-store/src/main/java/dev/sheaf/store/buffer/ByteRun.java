package dev.sheaf.store.buffer;

import dev.sheaf.exec.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/// Immutable bytes that are cheap to extend: the longest run over an array grows into its spare
/// room, which no shorter run looks at. Any thread may read; one thread at a time may append.
public final class ByteRun {
  static final ByteRun EMPTY = of(new byte[0]);

  private final Storage storage;
  private final int length;

  private static final class Storage {
    final byte[] bytes;
    int used;

    Storage(byte[] bytes) {
      this.bytes = bytes;
    }
  }

  private ByteRun(Storage storage, int length) {
    this.storage = storage;
    this.length = length;
    storage.used = length;
  }

  /// Takes the array over.
  public static ByteRun of(byte[] bytes) {
    return new ByteRun(new Storage(bytes), bytes.length);
  }

  /// Little-endian, and not to be written to.
  public ByteBuffer view() {
    return ByteBuffer.wrap(storage.bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ByteRun run && view().equals(run.view());
  }

  @Override
  public int hashCode() {
    return view().hashCode();
  }

  int length() {
    return length;
  }

  ByteRun append(ByteRun more) {
    if (more.length == 0) {
      return this;
    }
    int total = Math.addExact(length, more.length);
    Storage target = storage;
    if (storage.used != length || total > storage.bytes.length) {
      target = new Storage(new byte[Math.addExact(total, total / 2)]);
      System.arraycopy(storage.bytes, 0, target.bytes, 0, length);
    }
    System.arraycopy(more.storage.bytes, 0, target.bytes, length, more.length);
    return new ByteRun(target, total);
  }

  /// A copy of what follows the first `count` bytes, if anything does.
  ByteRun skip(int count) {
    return of(Arrays.copyOfRange(storage.bytes, Math.min(count, length), length));
  }

  void copyTo(long address, int from, int count) {
    Objects.checkFromIndexSize(from, count, length);
    Memory.copy(storage.bytes, from, address, count);
  }
}
