package dev.sheaf.exec.function;

import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.WideVector;

/// How a function's method takes an argument or gives its result.
public enum Form {
  /// `long` or `boolean`.
  LONG(Long.BYTES),
  /// [Int128], which the method may change and return.
  WIDE(WideVector.WIDTH),
  REAL(Double.BYTES),
  /// [Text], which the method may narrow and return; as a result, also [TextBuilder]. As an
  /// argument, also any class with a static `compile(String)`, which is called when the text
  /// changes. A nested value is a [NestedReader], and as a result also a [NestedBuilder].
  TEXT(Views.BYTES),
  /// An argument as an [Element], of any type. It may be NULL, even in a strict function.
  ELEMENT(Views.BYTES);

  private final int width;

  Form(int width) {
    this.width = width;
  }

  static Form of(Class<?> javaType) {
    if (javaType.isPrimitive()) {
      return javaType == double.class ? REAL : LONG;
    }
    return javaType == Int128.class ? WIDE : javaType == Element.class ? ELEMENT : TEXT;
  }

  /// The narrowest form for every value of a type.
  public static Form of(DataType type) {
    return switch (type.physical()) {
      case INTEGER -> type.isWide() ? WIDE : LONG;
      case REAL -> REAL;
      case BYTES -> TEXT;
    };
  }

  /// The bytes that each row takes.
  public int width() {
    return width;
  }
}
