package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;

/// Functions that look for elements in arrays. To them, NULL is an element like any other.
final class ArraySearchFunctions {
  private static final String OF_FLAGS = "ARRAY<BOOLEAN> -> BIGINT";

  private ArraySearchFunctions() {}

  @Scalar(
      name = "array_position",
      type = "ARRAY<T>, T -> INT",
      compares = true,
      doc = "The position of the first equal element, or 0.")
  static Vector position(Entries array, Vector element, BatchCall call) {
    return call.find(array, 0, element).firsts(Integer.MAX_VALUE, call);
  }

  @Scalar(
      name = "array_contains",
      type = "ARRAY<T>, T -> BOOLEAN",
      compares = true,
      doc = "Whether any element is equal. In these functions NULL equals NULL.")
  static Vector contains(Entries array, Vector element, BatchCall call) {
    return call.find(array, 0, element).any(call);
  }

  @Scalar(
      name = "countequal",
      type = "ARRAY<T>, T -> BIGINT",
      compares = true,
      doc = "The number of equal elements.")
  static Vector countEqual(Entries array, Vector element, BatchCall call) {
    return counts(call.find(array, 0, element), call);
  }

  @Scalar(
      name = "array_remove",
      type = "ARRAY<T>, T -> ARRAY<T>",
      compares = true,
      doc = "Without the elements that are equal.")
  static Entries remove(Entries array, Vector element, BatchCall call) {
    return call.find(array, 0, element).inverted().keep(array, call);
  }

  @Scalar(
      name = "array_min",
      type = "ARRAY<T> -> T",
      compares = true,
      doc = "The least element that is not NULL.")
  static Batch min(Entries array, BatchCall call) {
    return extreme(array, -1, call);
  }

  @Scalar(
      name = "array_max",
      type = "ARRAY<T> -> T",
      compares = true,
      doc = "The greatest element that is not NULL.")
  static Batch max(Entries array, BatchCall call) {
    return extreme(array, 1, call);
  }

  @Scalar(
      name = {"any_match", "array_match_any"},
      type = "ARRAY<BOOLEAN> -> BOOLEAN",
      doc = "The OR of the elements.")
  static Vector anyMatch(Entries flags, BatchCall call) {
    return junction(flags, true, call);
  }

  @Scalar(
      name = {"all_match", "array_match_all"},
      type = "ARRAY<BOOLEAN> -> BOOLEAN",
      doc = "The AND of the elements.")
  static Vector allMatch(Entries flags, BatchCall call) {
    return junction(flags, false, call);
  }

  @Scalar(name = "array_count", type = OF_FLAGS, doc = "The number of true elements.")
  static Vector count(Entries flags, BatchCall call) {
    return counts(call.find(flags, Value.of(true)), call);
  }

  @Scalar(name = "array_first_index", type = OF_FLAGS, doc = "The first true one's position, or 0.")
  static Vector firstIndex(Entries flags, BatchCall call) {
    return call.find(flags, Value.of(true)).firsts(Integer.MAX_VALUE, call);
  }

  @Scalar(name = "array_last_index", type = OF_FLAGS, doc = "The last true one's position, or 0.")
  static Vector lastIndex(Entries flags, BatchCall call) {
    EntryMarks marks = call.find(flags, Value.of(true));
    long out = call.reserve();
    for (int row = 0; row < call.rows(); row++) {
      Memory.putLong(out + 8L * row, marks.last(row));
    }
    return call.longs();
  }

  private static Vector counts(EntryMarks marks, BatchCall call) {
    long out = call.reserve();
    for (int row = 0; row < call.rows(); row++) {
      Memory.putLong(out + 8L * row, marks.count(row, Integer.MAX_VALUE));
    }
    return call.longs();
  }

  /// `decisive` if any flag is, or else NULL if any is, or else its opposite.
  private static Vector junction(Entries flags, boolean decisive, BatchCall call) {
    long undecided = decisive ? 0 : 1;
    EntryMarks marks = call.find(flags, Value.of(decisive));
    long out = call.reserve();
    for (int row = 0; row < call.rows(); row++) {
      Memory.putLong(out + 8L * row, Integer.signum(marks.first(row)) ^ undecided);
    }
    if (flags.parts().column(0).mayHaveNulls()) {
      marks = call.find(flags, Value.NULL);
      for (int row = 0; row < call.rows(); row++) {
        call.nullIf(Memory.getLong(out + 8L * row) == undecided && marks.first(row) > 0, row);
      }
    }
    return call.longs();
  }

  /// @param direction 1 for the greatest, and -1 for the least
  private static Batch extreme(Entries array, int direction, BatchCall call) {
    FlatVector elements = call.elements(array, 0);
    int[] positions = call.positions(array.rows());
    for (int row = 0; row < array.rows(); row++) {
      int best = -1;
      for (int at = array.starts()[row], end = array.end(row); at < end; at++) {
        if (!elements.isNull(at)) {
          int order =
              best < 0 ? direction : Integer.signum(Rows.compare(elements, at, elements, best));
          best = order == direction ? at : best;
        }
      }
      positions[row] = best;
    }
    return call.pick(array, 0);
  }
}
