package dev.sheaf.store.io;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Reads what an [Output] wrote, from bytes that have passed their checksum.
public final class Input {
  static final int NULL = 0;
  static final int INT = 1;
  static final int WIDE = 2;
  static final int REAL = 3;
  static final int BYTES = 4;

  private final long end;
  private long next;

  public Input(long address, int bytes) {
    this.next = address;
    this.end = address + bytes;
  }

  /// Passes over `bytes`, and returns where they start.
  public long skip(long bytes) {
    checkState(bytes >= 0 && bytes <= end - next, "A structure runs past the end of its chunk");
    next += bytes;
    return next - bytes;
  }

  public int getByte() {
    return Memory.getByte(skip(Byte.BYTES));
  }

  public int getInt() {
    return Memory.getInt(skip(Integer.BYTES));
  }

  public long getLong() {
    return Memory.getLong(skip(Long.BYTES));
  }

  public Value getValue() {
    int tag = getByte();
    return switch (tag) {
      case NULL -> Value.NULL;
      case INT -> Value.of(getLong());
      case WIDE -> Value.ofHalves(getLong(), getLong());
      case REAL -> Value.of(Double.longBitsToDouble(getLong()));
      case BYTES -> {
        int length = getInt();
        yield Value.of(Memory.toArray(skip(length), length));
      }
      default -> throw new IllegalStateException("Unknown kind of value " + tag);
    };
  }

  public <T> List<T> getList(Function<Input, T> reader) {
    List<T> items = new ArrayList<>();
    for (int left = getInt(); left > 0; left--) {
      items.add(reader.apply(this));
    }
    return List.copyOf(items);
  }
}
