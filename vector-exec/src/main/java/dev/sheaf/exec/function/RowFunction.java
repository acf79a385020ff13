package dev.sheaf.exec.function;

import com.google.common.base.Suppliers;
import com.google.common.collect.MoreCollectors;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.type.DataType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/// A static method of this package that computes one row, and the loop that is generated for it.
///
/// The method takes its arguments in the [Form]s of its choice, and may take an [Invocation] last.
/// It gives NULL by returning null, or through the invocation. An [ArithmeticException] from it is
/// reported as an overflow, with the row's values.
public final class RowFunction implements FunctionBody {
  private final Method method;
  private final List<Parameter> arguments;
  private final Supplier<RowLoop> loop;

  RowFunction(Method method) {
    this.method = method;
    this.arguments =
        Arrays.stream(method.getParameters())
            .filter(parameter -> parameter.getType() != Invocation.class)
            .toList();
    this.loop = Suppliers.memoize(() -> LoopGenerator.generate(method));
  }

  /// The one method of `owner` that has this name.
  static RowFunction of(Class<?> owner, String name) {
    return new RowFunction(
        Arrays.stream(owner.getDeclaredMethods())
            .filter(method -> method.getName().equals(name))
            .collect(MoreCollectors.onlyElement()));
  }

  public Form result() {
    return Form.of(method.getReturnType());
  }

  /// The form of an argument. Those that the method reads through its invocation follow their type.
  public Form argument(int index, DataType type) {
    return index < arguments.size() ? Form.of(arguments.get(index).getType()) : Form.of(type);
  }

  @Override
  public boolean takesElement(int index) {
    return index < arguments.size() && arguments.get(index).getType() == Element.class;
  }

  @Override
  public boolean canTake(int index, DataType type) {
    return !type.isDecimal() || !type.isWide() || argument(index, type) != Form.LONG;
  }

  @Override
  public boolean canGive(DataType type) {
    return result() == Form.of(type);
  }

  @Override
  public List<String> argumentNames() {
    return arguments.stream().map(Parameter::getName).toList();
  }

  RowLoop loop() {
    return loop.get();
  }
}
