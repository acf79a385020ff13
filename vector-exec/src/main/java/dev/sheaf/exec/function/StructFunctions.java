package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;

/// `NestedExpressions` works out the types of these.
final class StructFunctions {
  private StructFunctions() {}

  @Scalar(
      name = {"row", "struct"},
      type = "ANY... -> STRUCT",
      strict = false,
      doc = "A struct of the arguments, whose fields are named `col1`, `col2` and so on.")
  static Entries row(BatchCall call) {
    return call.uniform(1, call.operands());
  }

  @Scalar(
      name = "struct_element",
      type = "STRUCT, BIGINT -> ANY",
      doc = "`s.name`: the field with a literal name, or position from 1.")
  static Batch field(Entries struct, IntegerVector field, BatchCall call) {
    int part = (int) field.min() - 1;
    if (struct.dense() && struct.parts().rows() == struct.rows()) {
      return LazyBatch.columnOf(struct.parts(), part);
    }
    System.arraycopy(struct.starts(), 0, call.positions(call.rows()), 0, call.rows());
    return call.pick(struct, part);
  }

  /// A batch whose one column is a struct of the columns of another.
  static final class Structs {
    private final EntriesBuffer runs = new EntriesBuffer();
    private final Packer packer;

    private Structs(BatchCall call) {
      this.packer = new Packer(call.resultType().part(0), call.workspace());
    }

    /// The elements of a call whose result is an array of structs.
    static Batch of(Batch fields, BatchCall call) {
      Structs structs = call.state(Structs.class, () -> new Structs(call));
      return structs.packer.lazily(structs.runs.uniform(fields.rows(), 1, null, fields));
    }
  }
}
