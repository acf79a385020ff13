package dev.sheaf.external.file;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import java.util.Objects;
import java.util.function.Supplier;

/// Fills a vector of one type row by row, from values that were parsed or converted on the heap.
public final class VectorWriter {
  /// A call to copy costs more than this many values do.
  private static final int FEW = 8;

  private final DataType type;
  private final int width;
  private final Kernels kernels;
  private final VectorBuffer buffer;
  private final Supplier<JsonReader> json = Suppliers.memoize(JsonReader::new);
  private final Supplier<TextBuilder> stored = Suppliers.memoize(TextBuilder::new);
  private long[] validity = new long[0];
  private long start;
  private int capacity;
  private int rows;
  private boolean hasNulls;

  public VectorWriter(DataType type, VectorBuffer buffer, Kernels kernels) {
    this.type = type;
    this.width = type.isWide() || type.physical() == PhysicalType.BYTES ? 16 : 8;
    this.kernels = kernels;
    this.buffer = buffer;
  }

  /// Starts a vector of up to `capacity` rows, in the memory of the last one.
  public void start(int capacity) {
    this.start = buffer.reserve(capacity, width);
    this.capacity = capacity;
    this.validity = buffer.validity(capacity);
    Bits.fill(validity, capacity, true);
    rows = 0;
    hasNulls = false;
  }

  public int rows() {
    return rows;
  }

  public void addNull() {
    long slot = nextSlot();
    Memory.putLong(slot, 0);
    Memory.putLong(slot + width - 8, 0);
    Bits.clear(validity, rows - 1);
    hasNulls = true;
  }

  /// Adds an integer, or the bits of a double.
  public void add(long value) {
    long slot = nextSlot();
    Memory.putLong(slot + width - 8, value >> 63);
    Memory.putLong(slot, value);
  }

  public void addAll(long[] values, int count) {
    Objects.checkFromIndexSize(rows, count, capacity);
    if (width == Long.BYTES && count > FEW) {
      Memory.copy(values, start + 8L * rows, count);
      rows += count;
    } else {
      for (int i = 0; i < count; i++) {
        add(values[i]);
      }
    }
  }

  /// Adds a 128-bit integer, which must fit the type.
  public void add(long high, long low) {
    long slot = nextSlot();
    Memory.putLong(slot + width - 8, high);
    Memory.putLong(slot, low);
  }

  public void add(byte[] bytes, int offset, int length) {
    checkState(width == Views.BYTES);
    Views.write(nextSlot(), bytes, offset, length, buffer.strings());
  }

  /// Adds a string that stays where it is for as long as the vector is used.
  public void addInPlace(long address, int length) {
    Views.write(nextSlot(), address, length);
  }

  /// Adds the value of some text, unless that is not JSON.
  public boolean addJson(byte[] utf8, int from, int to) {
    JsonValue value = json.get().read(utf8, from, to);
    if (value != null) {
      value.appendStored(stored.get().clear());
      add(stored.get().bytes(), 0, stored.get().length());
    }
    return value != null;
  }

  public void add(NestedBuilder value) {
    value.writeTo(nextSlot(), buffer.strings());
  }

  /// The rows since [#start], valid until the next.
  public FlatVector finish() {
    long[] valid = hasNulls ? validity : null;
    return switch (type.physical()) {
      case BYTES -> new BytesVector(start, rows, valid);
      case REAL -> new RealVector(start, rows, valid);
      case INTEGER ->
          type.isWide()
              ? new WideVector(start, rows, valid)
              : IntegerVector.measured(start, width, rows, valid, kernels);
    };
  }

  /// Whether the type holds every number of a vector that this has made.
  public boolean isInRange(FlatVector vector) {
    if (vector instanceof IntegerVector integers) {
      TypeRange range = TypeRange.of(type);
      return range.contains(integers.min()) && range.contains(integers.max());
    }
    Int128 value = new Int128();
    for (int row = 0; vector instanceof WideVector wide && row < wide.length(); row++) {
      if (!value.set(wide.high(row), wide.low(row)).fitsDigits(type.precision())) {
        return false;
      }
    }
    return true;
  }

  private long nextSlot() {
    return start + (long) width * Objects.checkIndex(rows++, capacity);
  }
}
