package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import java.util.function.IntToLongFunction;

/// Functions that choose among an array's elements by their positions, and do not read them.
final class ArraySliceFunctions {
  private static final String SAME = "ARRAY<T> -> ARRAY<T>";

  private ArraySliceFunctions() {}

  @Scalar(
      name = {"cardinality", "array_length", "array_size", "size", "map_size"},
      type = {"ARRAY<T> -> INT", "MAP<K, V> -> INT"},
      doc = "The number of elements or entries.")
  static Vector cardinality(Entries collection, BatchCall call) {
    long out = call.reserve();
    for (int row = 0; row < collection.rows(); row++) {
      Memory.putLong(out + 8L * row, collection.lengths()[row]);
    }
    return call.longs();
  }

  @Scalar(
      name = "element_at",
      type = "ARRAY<T>, BIGINT -> T",
      doc = "`array[position]`, from 1, or from the end if negative. NULL if there is none.")
  static Batch elementAt(Entries array, IntegerVector position, BatchCall call) {
    int[] positions = call.positions(array.rows());
    for (int row = 0; row < array.rows(); row++) {
      int length = array.lengths()[row];
      long index = indexOf(position.getLong(row), length);
      // The sign, which says that there is none, is set without a branch.
      positions[row] =
          (array.starts()[row] + (int) index) | (int) ((index | ~(index - length)) >> 63);
    }
    return call.pick(array, 0);
  }

  @Scalar(
      name = "array_slice",
      type = "ARRAY<T>, BIGINT -> ARRAY<T>",
      doc =
          "The elements from a position on, or so many of them. Positions are as in `element_at`.")
  static Entries tail(Entries array, IntegerVector position, BatchCall call) {
    return slices(array, position::getLong, _ -> Long.MAX_VALUE, call);
  }

  @Scalar(name = "array_slice", type = "ARRAY<T>, BIGINT, BIGINT -> ARRAY<T>")
  static Entries slice(Entries array, IntegerVector position, IntegerVector count, BatchCall call) {
    return slices(array, position::getLong, count::getLong, call);
  }

  @Scalar(name = "array_popfront", type = SAME, doc = "All elements but the first.")
  static Entries popFront(Entries array, BatchCall call) {
    return slices(array, _ -> 2, _ -> Long.MAX_VALUE, call);
  }

  @Scalar(name = "array_popback", type = SAME, doc = "All elements but the last.")
  static Entries popBack(Entries array, BatchCall call) {
    return slices(array, _ -> 1, row -> array.lengths()[row] - 1L, call);
  }

  @Scalar(name = "reverse", type = SAME, doc = "The elements from last to first.")
  static Entries reverse(Entries array, BatchCall call) {
    System.arraycopy(array.lengths(), 0, call.lengths(), 0, array.rows());
    int[] positions = call.positions(call.layOut());
    for (int row = 0, next = 0; row < array.rows(); row++) {
      for (int at = array.lengths()[row] - 1; at >= 0; at--) {
        positions[next++] = array.starts()[row] + at;
      }
    }
    return call.picked(array.parts());
  }

  @Scalar(
      name = "array_filter",
      type = "ARRAY<T>, ARRAY<BOOLEAN> -> ARRAY<T>",
      strict = false,
      doc = "The elements at whose positions `flags` is true.")
  static Entries filter(Entries array, Entries flags, BatchCall call) {
    call.require(array.validity());
    return call.find(flags, Value.of(true)).keep(array, call);
  }

  @Scalar(
      name = "array_flatten",
      type = "ARRAY<ARRAY<T>> -> ARRAY<T>",
      doc = "Joins the arrays in an array, passing over NULLs.")
  static Entries flatten(Entries arrays, BatchCall call) {
    Entries inner =
        call.state(Unpacker.class, () -> new Unpacker(call.resultType(), call.workspace()))
            .unpack(arrays.parts(), 0);
    int[] lengths = call.lengths();
    for (int row = 0; row < arrays.rows(); row++) {
      long length = 0;
      for (int at = arrays.starts()[row]; at < arrays.end(row); at++) {
        length += inner.lengths()[at];
      }
      lengths[row] = EntriesBuffer.checked(length);
    }
    if (arrays.dense() && inner.dense()) {
      return call.allOf(inner.parts());
    }
    int[] positions = call.positions(call.layOut());
    for (int row = 0, next = 0; row < arrays.rows(); row++) {
      for (int at = arrays.starts()[row]; at < arrays.end(row); at++) {
        for (int element = inner.starts()[at]; element < inner.end(at); element++) {
          positions[next++] = element;
        }
      }
    }
    return call.picked(inner.parts());
  }

  private static Entries slices(
      Entries array, IntToLongFunction position, IntToLongFunction count, BatchCall call) {
    int[] lengths = call.lengths();
    int[] starts = call.starts();
    for (int row = 0; row < array.rows(); row++) {
      int length = call.isNull(row) ? 0 : array.lengths()[row];
      long index = indexOf(position.applyAsLong(row), length);
      int skipped = index < 0 ? length : (int) Math.min(index, length);
      starts[row] = array.starts()[row] + skipped;
      lengths[row] = (int) Math.max(0, Math.min(count.applyAsLong(row), length - skipped));
    }
    return call.runsOf(array.parts());
  }

  /// From 0, or negative if the position is before the first.
  private static long indexOf(long position, int length) {
    return position < 0 ? length + position : position - 1;
  }
}
