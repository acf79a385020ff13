package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import org.jspecify.annotations.Nullable;

/// `NestedExpressions` works out the types of these.
final class StructFunctions {
  private StructFunctions() {}

  @Scalar(
      name = {"row", "struct"},
      type = "ANY... -> STRUCT",
      strict = false,
      doc = "A struct of the arguments, whose fields are named `col1`, `col2` and so on.")
  static NestedBuilder row(Invocation call) {
    return call.nestedArguments();
  }

  @Scalar(
      name = "struct_element",
      type = "STRUCT, BIGINT -> ANY",
      doc = "`s.name`: the field with a literal name, or position from 1.")
  static @Nullable Element field(NestedReader struct, long field) {
    return struct.get(field - 1);
  }
}
