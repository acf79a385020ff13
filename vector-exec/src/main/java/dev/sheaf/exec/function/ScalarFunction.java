package dev.sheaf.exec.function;

import java.util.ArrayList;
import java.util.List;

/// One overload of a SQL function. Compared by identity.
public final class ScalarFunction {
  private final Scalar declaration;
  private final String name;
  private final Signature signature;
  private final FunctionBody body;

  ScalarFunction(Scalar declaration, Signature signature, FunctionBody body) {
    this.declaration = declaration;
    this.name = declaration.name()[0];
    this.signature = signature;
    this.body = body;
  }

  public String name() {
    return name;
  }

  public Scalar declaration() {
    return declaration;
  }

  public Signature signature() {
    return signature;
  }

  public FunctionBody body() {
    return body;
  }

  /// Whether the result is NULL wherever this argument is.
  public boolean isNullWith(int argument) {
    return declaration.strict() && !body.takesElement(argument);
  }

  public Volatility volatility() {
    return declaration.volatility();
  }

  public boolean isVolatile() {
    return volatility() == Volatility.VOLATILE;
  }

  /// This function, or if it is volatile a copy that equals no other.
  public ScalarFunction forCallSite() {
    return isVolatile() ? new ScalarFunction(declaration, signature, body) : this;
  }

  /// Whether this is that overload, or one of its call sites.
  @SuppressWarnings("ReferenceEquality") // Each overload has a signature of its own.
  public boolean isCopyOf(ScalarFunction overload) {
    return signature == overload.signature;
  }

  /// Such as `left(text VARCHAR, count BIGINT)`.
  public String usage() {
    List<String> names = body.argumentNames();
    List<String> parameters = new ArrayList<>();
    for (Signature.Slot slot : signature.parameters()) {
      int index = parameters.size();
      parameters.add((index < names.size() ? names.get(index) + " " : "") + Signature.spell(slot));
    }
    return name + "(" + String.join(", ", parameters) + (signature.variadic() ? ", ...)" : ")");
  }

  @Override
  public String toString() {
    return name;
  }
}
