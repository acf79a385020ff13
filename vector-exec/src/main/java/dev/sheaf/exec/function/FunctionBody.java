package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import java.lang.reflect.Method;
import java.util.List;

/// The static method that computes a function.
public sealed interface FunctionBody permits RowFunction, BatchFunction {
  static FunctionBody of(Method method) {
    return List.of(method.getParameterTypes()).contains(BatchCall.class)
        ? new BatchFunction(method)
        : new RowFunction(method);
  }

  List<String> argumentNames();

  /// Whether an argument is taken as an element, which may be NULL even in a strict function.
  boolean takesElement(int index);

  /// Whether the method can take every value of the type as this argument.
  boolean canTake(int index, DataType type);

  /// Whether the method can give every value of the type.
  boolean canGive(DataType type);
}
