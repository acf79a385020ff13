package dev.sheaf.exec.function;

import com.google.common.base.Throwables;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;

/// A static method of this package that computes all rows at once, with nested values apart.
///
/// It takes a nested argument as [Entries], a whole number as an [IntegerVector] and an element as
/// a [Vector], and a [BatchCall] last. It returns a vector, entries, or a batch of one column.
public final class BatchFunction implements FunctionBody {
  private final Method method;
  private final List<Parameter> arguments;

  BatchFunction(Method method) {
    this.method = method;
    this.arguments =
        Arrays.asList(method.getParameters()).subList(0, method.getParameterCount() - 1);
  }

  @Override
  public List<String> argumentNames() {
    return arguments.stream().map(Parameter::getName).toList();
  }

  @Override
  public boolean takesElement(int index) {
    return index < arguments.size() && arguments.get(index).getType() == Vector.class;
  }

  @Override
  public boolean canTake(int index, DataType type) {
    return true;
  }

  @Override
  public boolean canGive(DataType type) {
    return true;
  }

  /// Returns a batch of one column.
  public Batch apply(BatchCall call, Batch operands) {
    call.start(operands);
    Object[] values = new Object[arguments.size() + 1];
    for (int i = 0; i < arguments.size(); i++) {
      Class<?> type = arguments.get(i).getType();
      values[i] =
          type == Entries.class
              ? call.entries(i)
              : type == IntegerVector.class ? call.integers(i) : operands.column(i);
    }
    values[arguments.size()] = call;
    try {
      return switch (method.invoke(null, values)) {
        case Entries entries -> call.packer().lazily(entries);
        case Vector vector -> Batch.of(operands.rows(), List.of(vector));
        case Object column -> (Batch) column;
      };
    } catch (InvocationTargetException e) {
      Throwables.throwIfUnchecked(e.getTargetException());
      throw new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(method + " cannot be called", e);
    }
  }
}
