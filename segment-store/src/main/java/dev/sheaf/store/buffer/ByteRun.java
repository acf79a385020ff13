package dev.sheaf.store.buffer;

import dev.sheaf.exec.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/// Immutable bytes that are cheap to extend: the longest run over an array grows into its spare
/// room, which no shorter run looks at. Any thread may read and append.
public final class ByteRun {
  static final ByteRun EMPTY = of(new byte[0]);

  private final Storage storage;
  private final int length;

  private static final class Storage {
    final byte[] bytes;
    int used;

    Storage(byte[] bytes, int used) {
      this.bytes = bytes;
      this.used = used;
    }

    /// Takes the room from `from` up to `to`, unless there is none or a longer run has it.
    synchronized boolean claim(int from, int to) {
      boolean free = used == from && to <= bytes.length;
      used = free ? to : used;
      return free;
    }
  }

  private ByteRun(Storage storage, int length) {
    this.storage = storage;
    this.length = length;
  }

  /// Takes the array over.
  public static ByteRun of(byte[] bytes) {
    return new ByteRun(new Storage(bytes, bytes.length), bytes.length);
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
    if (!storage.claim(length, total)) {
      target = new Storage(new byte[Math.addExact(total, total / 2)], total);
      System.arraycopy(storage.bytes, 0, target.bytes, 0, length);
    }
    System.arraycopy(more.storage.bytes, 0, target.bytes, length, more.length);
    return new ByteRun(target, total);
  }

  ByteRun copy() {
    return of(Arrays.copyOf(storage.bytes, length));
  }

  void copyTo(long address, int from, int count) {
    Objects.checkFromIndexSize(from, count, length);
    Memory.copy(storage.bytes, from, address, count);
  }
}
