package dev.sheaf.exec.nested;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Makes and reads single nested values, off the hot path. Their elements are listed in order: an
/// array's elements, a map's keys and values in turn, or a struct's fields.
public final class NestedValues {
  private NestedValues() {}

  public static Value of(DataType type, List<Value> elements) {
    return inScratch(
        workspace -> {
          NestedBuilder builder = new NestedBuilder(type, workspace);
          elements.forEach(builder::add);
          return builder.toValue();
        });
  }

  public static List<Value> elements(Value value, DataType type) {
    return read(
        value,
        type,
        reader -> {
          List<Value> elements = new ArrayList<>();
          while (reader.hasNext()) {
            elements.add(reader.next().toValue());
          }
          return elements;
        });
  }

  /// Lends a reader of a value that is not NULL.
  public static <T> T read(Value value, DataType type, Function<NestedReader, T> work) {
    byte[] bytes = value.asBytes();
    return inScratch(
        workspace -> {
          long address = workspace.newBuffer().reserve(bytes.length);
          Memory.copy(bytes, 0, address, bytes.length);
          return work.apply(new NestedReader(type, workspace).at(address, bytes.length));
        });
  }

  /// Lends a little memory that belongs to no statement.
  public static <T> T inScratch(Function<Workspace, T> work) {
    try (MemoryBudget budget = new MemoryBudget(32L * NestedBuilder.MAX_BYTES);
        MemoryScope memory = budget.newScope()) {
      return work.apply(new Workspace(memory, Kernels.PLAIN));
    }
  }
}
