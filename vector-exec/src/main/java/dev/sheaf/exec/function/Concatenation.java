package dev.sheaf.exec.function;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Joins columns end to end, in memory that a [BatchCall] keeps from batch to batch.
final class Concatenation {
  private final Map<Integer, VectorBuilder> builders = new HashMap<>();
  private final EntriesBuffer runs = new EntriesBuffer();
  private long[] validity = new long[0];

  private Concatenation() {}

  /// An empty builder. A call asks for each slot with one type.
  static VectorBuilder builder(int slot, DataType type, BatchCall call) {
    VectorBuilder builder =
        call.state(Concatenation.class, Concatenation::new)
            .builders
            .computeIfAbsent(slot, _ -> new VectorBuilder(type.physical(), call.workspace()));
    builder.reset();
    return builder;
  }

  /// One column of all the arguments, which are to be the elements of the result.
  static Batch ofOperands(BatchCall call) {
    Batch operands = call.operands();
    DataType type = call.resultType().part(0);
    Supplier<Vector> whole =
        Suppliers.memoize(
            () -> {
              VectorBuilder all = builder(0, type, call);
              IntStream.range(0, operands.columnCount())
                  .forEach(i -> all.append(operands.column(i)));
              return all.build();
            });
    Supplier<Entries> apart =
        Suppliers.memoize(() -> call.state(Concatenation.class, Concatenation::new).ofArrays(call));
    return new LazyBatch(
        operands.rows() * operands.columnCount(),
        1,
        _ -> whole.get(),
        _ -> type.kind() == TypeKind.ARRAY && call.areOfType(type) ? apart.get() : null);
  }

  private Entries ofArrays(BatchCall call) {
    int rows = call.rows();
    int total = rows * call.operands().columnCount();
    int[] lengths = runs.reserve(total);
    validity = validity.length < Bits.words(total) ? new long[Bits.words(total)] : validity;
    Bits.fill(validity, total, true);
    VectorBuilder elements = builder(1, call.type(0).part(0), call);
    for (int i = 0; i < call.operands().columnCount(); i++) {
      Entries arrays = call.entries(i);
      for (int row = 0; row < rows; row++) {
        lengths[i * rows + row] = arrays.lengths()[row];
        runs.starts()[i * rows + row] = elements.rows() + arrays.starts()[row];
        if (arrays.isNull(row)) {
          Bits.clear(validity, i * rows + row);
        }
      }
      elements.append(arrays.parts().column(0));
    }
    return runs.scattered(validity, Batch.of(elements.rows(), List.of(elements.build())));
  }
}
