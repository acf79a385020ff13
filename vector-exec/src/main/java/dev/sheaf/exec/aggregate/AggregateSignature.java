package dev.sheaf.exec.aggregate;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One way to call an aggregate, written as `x DOUBLE, const k BIGINT = 5 -> DOUBLE`. A `const`
/// parameter is the same for all rows, and may have a default. A last one that ends in `...` stands
/// for one or more arguments.
///
/// An argument is cast to a type that is named. It keeps its own if the parameter is `ANY`, or `T`
/// (any that has an order), `NUMBER` or `INTEGER`.
public record AggregateSignature(List<Parameter> parameters, boolean variadic, String result) {
  /// One parameter.
  ///
  /// @param byDefault the text of the value that it has if it is left out
  public record Parameter(String name, String type, boolean constant, @Nullable String byDefault) {
    private static Parameter parse(String text) {
      List<String> words = Splitter.on(' ').splitToList(text.replace("const ", ""));
      return new Parameter(
          words.get(0), words.get(1), text.startsWith("const "), Iterables.get(words, 3, null));
    }

    /// The type that an argument becomes, or null if it cannot stand here.
    @Nullable DataType accept(DataType given) {
      boolean untyped = given.kind() == TypeKind.NULL;
      boolean whole = untyped || given.isInteger() || given.kind() == TypeKind.LARGEINT;
      boolean number = whole || given.isNumeric() || given.kind() == TypeKind.BOOLEAN;
      boolean scalar = given.isComparable() && !given.isNested();
      return switch (type) {
        case "ANY" -> given;
        case "T" -> given.isComparable() ? given : null;
        case "NUMBER" -> number ? given : null;
        case "INTEGER" -> untyped ? DataType.BIGINT : whole ? given : null;
        case "BIGINT" -> whole ? DataType.BIGINT : null;
        case "BOOLEAN" -> number ? DataType.BOOLEAN : null;
        case "DOUBLE" -> number || given.isText() ? DataType.DOUBLE : null;
        case "VARCHAR" -> scalar || given.kind() == TypeKind.JSON ? DataType.VARCHAR : null;
        case "DATE" -> given.kind() == TypeKind.DATE ? given : null;
        case "DATETIME" -> Coercions.hasDate(given) ? DataType.DATETIME : null;
        case "HLL" -> untyped || given.equals(DataType.HLL) ? DataType.HLL : null;
        case "BITMAP" -> untyped || given.equals(DataType.BITMAP) ? DataType.BITMAP : null;
        default -> acceptArray(untyped ? DataType.array(given) : given);
      };
    }

    private @Nullable DataType acceptArray(DataType given) {
      if (given.kind() != TypeKind.ARRAY) {
        return null;
      }
      String elementType = type.substring("ARRAY<".length(), type.length() - 1);
      DataType element =
          new Parameter(name, elementType, constant, null).accept(given.fields().getFirst().type());
      return element == null ? null : DataType.array(element);
    }

    @Override
    public String toString() {
      return byDefault == null ? name + " " + type : "[" + name + " " + type + "]";
    }
  }

  static AggregateSignature parse(String text) {
    List<String> sides = Splitter.on("->").trimResults().splitToList(text);
    List<Parameter> parameters =
        Splitter.on(", ")
            .omitEmptyStrings()
            .splitToStream(sides.get(0).replace("...", ""))
            .map(Parameter::parse)
            .toList();
    return new AggregateSignature(parameters, text.contains("..."), sides.get(1));
  }

  Parameter parameter(int argument) {
    return parameters.get(Math.min(argument, parameters.size() - 1));
  }

  boolean accepts(List<DataType> arguments) {
    int count = arguments.size();
    if (count < parameters.size()
        ? parameters.get(count).byDefault == null
        : count > parameters.size() && !variadic) {
      return false;
    }
    return IntStream.range(0, count).allMatch(i -> parameter(i).accept(arguments.get(i)) != null);
  }

  /// Such as `corr(y DOUBLE, x DOUBLE)`.
  public String usage(String name) {
    String listed = parameters.isEmpty() ? "*" : Joiner.on(", ").join(parameters);
    return name + "(" + listed + (variadic ? ", ...)" : ")");
  }
}
