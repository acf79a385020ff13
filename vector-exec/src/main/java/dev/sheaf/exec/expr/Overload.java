package dev.sheaf.exec.expr;

import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.Signature.Slot;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A function that is tried on some arguments: how well they fit, and the call that they make.
final class Overload {
  private final ScalarFunction function;
  private final Signature signature;
  private final List<Expression> arguments;
  private final Map<String, DataType> variables = new HashMap<>();
  private final long cost;

  Overload(ScalarFunction function, List<Expression> arguments) {
    this.function = function;
    this.signature = function.signature();
    this.arguments = new ArrayList<>(arguments);
    long total = signature.takes(arguments.size()) ? 0 : Coercions.NEVER;
    for (int i = 0; i < arguments.size() && total < Coercions.NEVER; i++) {
      if (signature.parameter(i) instanceof Signature.Variable variable && isSought(variable, i)) {
        this.arguments.set(i, Expressions.comparable(arguments.get(i), typeOf(variable)));
      }
      total += match(signature.parameter(i), this.arguments.get(i).type());
      if (signature.parameter(i) instanceof Signature.Fixed(TypeKind kind)
          && kind == TypeKind.DECIMAL
          && total < Coercions.NEVER
          && !function
              .body()
              .canTake(i, parameterType(signature.parameter(i), arguments.get(i).type()))) {
        total = Coercions.NEVER;
      }
    }
    boolean holdsResult =
        !(signature.result() instanceof Signature.Variable result)
            || function.body().canGive(typeOf(result));
    this.cost = holdsResult ? total : Coercions.NEVER;
  }

  /// How reluctantly the arguments become the parameters. From [Coercions#NEVER] on, they do not.
  long cost() {
    return cost;
  }

  Call call() {
    if (function.declaration().compares()) {
      Expressions.requireComparable(variables.getOrDefault("T", DataType.NULL), function.name());
    }
    List<Expression> typed = new ArrayList<>();
    for (Expression argument : arguments) {
      DataType type = parameterType(signature.parameter(typed.size()), argument.type());
      // These are read by their declared type, even where the value is the same.
      boolean exactly = type.isDecimal() || function.body().takesElement(typed.size());
      typed.add(exactly ? Expressions.cast(argument, type) : Expressions.convert(argument, type));
    }
    return new Call(function.forCallSite(), typed, resultType(signature.result(), typed));
  }

  /// Whether the argument is looked for among elements or keys, and so is read as `=` would read
  /// it.
  private boolean isSought(Signature.Variable variable, int position) {
    return (function.declaration().compares() || variable.name().equals("K"))
        && function.body().takesElement(position);
  }

  private long match(Slot slot, DataType type) {
    return switch (slot) {
      case Signature.Any _ -> 0;
      case Signature.Fixed(TypeKind kind) -> Coercions.cost(type, kind);
      case Signature.Variable variable -> {
        variables.put(variable.name(), Expressions.commonType(typeOf(variable), type));
        yield 0;
      }
      case Signature.Nested nested -> {
        if (type.kind() != nested.kind() || type.fields().size() != nested.parts().size()) {
          yield type.kind() == TypeKind.NULL ? 2 : Coercions.NEVER;
        }
        long total = 0;
        for (int i = 0; i < nested.parts().size(); i++) {
          total += match(nested.parts().get(i), type.part(i));
        }
        yield total;
      }
    };
  }

  private DataType typeOf(Signature.Variable variable) {
    return variables.getOrDefault(variable.name(), DataType.NULL);
  }

  private DataType parameterType(Slot slot, DataType given) {
    boolean isNull = given.kind() == TypeKind.NULL;
    return switch (slot) {
      case Signature.Any _ -> given;
      case Signature.Variable variable -> typeOf(variable);
      case Signature.Fixed(TypeKind kind) when kind == TypeKind.DECIMAL ->
          isNull ? DataType.decimal(1, 0) : Coercions.asDecimal(given);
      case Signature.Fixed fixed -> fixed.kind() == TypeKind.STRUCT ? given : fixed.type();
      case Signature.Nested nested -> {
        List<DataType> parts = new ArrayList<>();
        for (Slot part : nested.parts()) {
          DataType own = isNull ? given : given.part(parts.size());
          DataType wanted = parameterType(part, own);
          // An element reads the same at any width, so an ARRAY<INT> will do for an ARRAY<BIGINT>.
          boolean willDo = part instanceof Signature.Fixed && Coercions.keepsValue(own, wanted);
          parts.add(willDo ? own : wanted);
        }
        yield nested.of(parts);
      }
    };
  }

  private DataType resultType(Slot slot, List<Expression> typed) {
    return switch (slot) {
      case Signature.Any _ -> DataType.NULL; // Left to the caller.
      case Signature.Variable variable -> typeOf(variable);
      case Signature.Fixed fixed ->
          fixed.kind() == TypeKind.DECIMAL ? decimal(typed) : fixed.type();
      case Signature.Nested nested ->
          nested.of(nested.parts().stream().map(part -> resultType(part, typed)).toList());
    };
  }

  private DataType decimal(List<Expression> typed) {
    DataType input = typed.getFirst().type();
    if (input.isNested()) {
      return DataType.decimal(DataType.MAX_DECIMAL_DIGITS, input.part(0).scale());
    }
    if (function.declaration().rounds() == RoundingMode.UNNECESSARY) {
      return input;
    }
    int scale = typed.size() == 1 ? 0 : input.scale();
    if (typed.size() > 1 && typed.get(1) instanceof Literal(Value.Int(long places), DataType _)) {
      scale = Math.clamp(places, 0, input.scale());
    }
    int digits = input.precision() - input.scale() + 1 + scale;
    return DataType.decimal(Math.min(digits, DataType.MAX_DECIMAL_DIGITS), scale);
  }
}
