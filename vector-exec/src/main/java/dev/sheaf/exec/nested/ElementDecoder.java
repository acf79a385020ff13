package dev.sheaf.exec.nested;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Reals;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;

/// Turns elements, given by their addresses, into a flat vector. Its strings and nested values may
/// go on pointing into the elements.
final class ElementDecoder {
  /// Stands for the address of an element that is not there, which reads as NULL.
  static final long ABSENT = 0;

  private final Layout layout;
  private final Kernels kernels;
  private final VectorBuffer out;

  ElementDecoder(DataType type, Workspace workspace) {
    this.layout = new Layout(type);
    this.kernels = workspace.kernels();
    this.out = workspace.newVectorBuffer();
  }

  /// The result is valid until the next call.
  ///
  /// @param elements the address of `count` addresses
  FlatVector decode(long elements, int count) {
    long[] validity = out.validity(count);
    Bits.fill(validity, count, true);
    FlatVector values =
        switch (layout.type.physical()) {
          case INTEGER ->
              layout.width > Long.BYTES
                  ? wides(elements, count, validity)
                  : integers(elements, count, validity);
          case REAL -> reals(elements, count, validity);
          case BYTES -> strings(elements, count, validity);
        };
    boolean anyNull = Bits.count(validity, count) < count;
    return anyNull ? values.at(values.address(), count, validity) : values;
  }

  /// The address of a row's element, or [#ABSENT] if it is NULL, which `validity` then says too.
  private static long present(long elements, int row, long[] validity) {
    long element = Memory.getLong(elements + 8L * row);
    if (element != ABSENT && Memory.getByte(element) != Layout.NULL) {
      return element;
    }
    Bits.clear(validity, row);
    return ABSENT;
  }

  private IntegerVector integers(long elements, int count, long[] validity) {
    int width = layout.width;
    long to = out.reserve(count, width);
    for (int row = 0; row < count; row++) {
      long element = present(elements, row, validity);
      Memory.putInteger(to, width, row, element == ABSENT ? 0 : Layout.readNumber(element, width));
    }
    return IntegerVector.measured(to, width, count, null, kernels);
  }

  private WideVector wides(long elements, int count, long[] validity) {
    long to = out.reserve(count, WideVector.WIDTH);
    for (int row = 0; row < count; row++) {
      long element = present(elements, row, validity);
      boolean absent = element == ABSENT;
      Memory.putLong(to + 16L * row, absent ? 0 : Layout.readLowHalf(element));
      Memory.putLong(to + 16L * row + 8, absent ? 0 : Layout.readNumber(element, Long.BYTES));
    }
    return new WideVector(to, count, null);
  }

  private RealVector reals(long elements, int count, long[] validity) {
    long to = out.reserve(count, Double.BYTES);
    for (int row = 0; row < count; row++) {
      long element = present(elements, row, validity);
      long ordered = element == ABSENT ? 0 : Layout.readNumber(element, Long.BYTES);
      Memory.putDouble(to + 8L * row, Reals.fromOrdered(ordered));
    }
    return new RealVector(to, count, null);
  }

  private BytesVector strings(long elements, int count, long[] validity) {
    long views = out.reserve(count, Views.BYTES);
    boolean nested = layout.parts.length > 0;
    for (int row = 0; row < count; row++) {
      long element = present(elements, row, validity);
      long view = views + (long) Views.BYTES * row;
      if (element == ABSENT) {
        Views.write(view, view, 0);
        continue;
      }
      long end = nested ? layout.skip(element) - 1 : Layout.firstBelow(2, element + 1);
      if (Memory.getByte(end) == Layout.END) {
        Views.write(view, element + 1, (int) (end - element - 1));
      } else {
        long copy = out.strings().allocate(layout.skip(element) - element);
        Views.write(view, copy, Layout.unescape(element + 1, copy));
      }
    }
    return new BytesVector(views, count, null);
  }
}
