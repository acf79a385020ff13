package dev.sheaf.exec.function;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.EntryPieces;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Functions that make arrays of whole columns, by laying those end to end and picking from them.
final class ArrayAssemblyFunctions {
  private static final String WITH_ELEMENT = "ARRAY<T>, T -> ARRAY<T>";

  private ArrayAssemblyFunctions() {}

  @Scalar(
      name = "array",
      type = "T... -> ARRAY<T>",
      strict = false,
      doc = "`[a, b, ...]`: an array of the arguments.")
  static Entries array(BatchCall call) {
    int rows = call.rows();
    int length = call.operands().columnCount();
    int[] positions = call.positions(EntriesBuffer.checked((long) rows * length));
    for (int i = 0; i < length; i++) {
      for (int row = 0; row < rows; row++) {
        positions[row * length + i] = i * rows + row;
      }
    }
    Arrays.fill(call.lengths(), 0, rows, length);
    return call.picked(Concatenation.ofOperands(call));
  }

  @Scalar(
      name = {"array_append", "array_pushback"},
      type = WITH_ELEMENT,
      doc = "With one more element at the end.")
  static Entries append(Entries array, Vector element, BatchCall call) {
    return join(List.of(array, alone(element, call)), call);
  }

  @Scalar(name = "array_pushfront", type = WITH_ELEMENT, doc = "With one more element in front.")
  static Entries prepend(Entries array, Vector element, BatchCall call) {
    return join(List.of(alone(element, call), array), call);
  }

  @Scalar(
      name = "array_concat",
      type = "ARRAY<T>... -> ARRAY<T>",
      doc = "Joins the arrays, as `||` does.")
  static Entries concat(BatchCall call) {
    return join(allArrays(call), call);
  }

  @Scalar(
      name = {"arrays_zip", "array_zip"},
      type = "ARRAY<ANY>... -> ARRAY<STRUCT>",
      doc = "A struct for each position of the longest array, with each array's element or NULL.")
  static Entries zip(BatchCall call) {
    List<Entries> arrays = allArrays(call);
    int[] lengths = call.lengths();
    Arrays.fill(lengths, 0, call.rows(), 0);
    for (Entries array : arrays) {
      for (int row = 0; row < call.rows(); row++) {
        lengths[row] = call.isNull(row) ? 0 : Math.max(lengths[row], array.lengths()[row]);
      }
    }
    List<VectorBuilder> fields = new ArrayList<>();
    for (int i = 0; i < arrays.size(); i++) {
      fields.add(Concatenation.builder(i, call.type(i).part(0), call));
    }
    EntryPieces pieces = call.state(EntryPieces.class, () -> new EntryPieces(call.workspace()));
    for (pieces.start(lengths, call.rows()); pieces.next(); ) {
      for (int i = 0; i < arrays.size(); i++) {
        fields.get(i).append(pieces.of(arrays.get(i), 0).column(0));
      }
    }
    Batch built = Batch.of(pieces.total(), fields.stream().map(VectorBuilder::build).toList());
    return call.allOf(StructFunctions.Structs.of(built, call));
  }

  private static List<Entries> allArrays(BatchCall call) {
    return IntStream.range(0, call.operands().columnCount()).mapToObj(call::entries).toList();
  }

  /// Arrays of one element.
  private static Entries alone(Vector element, BatchCall call) {
    return call.state(EntriesBuffer.class, EntriesBuffer::new)
        .uniform(call.rows(), 1, null, Batch.of(call.rows(), List.of(element)));
  }

  private static Entries join(List<Entries> arrays, BatchCall call) {
    int rows = call.rows();
    int[] lengths = call.lengths();
    Arrays.fill(lengths, 0, rows, 0);
    for (Entries array : arrays) {
      for (int row = 0; row < rows; row++) {
        long length = call.isNull(row) ? 0 : (long) lengths[row] + array.lengths()[row];
        lengths[row] = EntriesBuffer.checked(length);
      }
    }
    int[] positions = call.positions(call.layOut());
    int[] next = call.starts();
    VectorBuilder elements = Concatenation.builder(0, call.resultType().part(0), call);
    for (Entries array : arrays) {
      for (int row = 0; row < rows; row++) {
        int first = elements.rows() + array.starts()[row];
        int length = Math.min(lengths[row], array.lengths()[row]);
        for (int at = 0; at < length; at++) {
          positions[next[row] + at] = first + at;
        }
        next[row] += length;
      }
      elements.append(array.parts().column(0));
    }
    return call.picked(Batch.of(elements.rows(), List.of(elements.build())));
  }
}
