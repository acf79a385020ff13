package dev.sheaf.exec.expr;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.function.FunctionLibrary;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Int128;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Builds arrays, maps and structs, and reaches into them: the calls whose types no signature can
/// spell.
public final class NestedExpressions {
  private NestedExpressions() {}

  /// `[a, b, ...]`.
  public static Expression array(List<Expression> elements) {
    return construct("array", DataType.array(Expressions.commonType(elements)), elements);
  }

  /// `map{k: v, ...}`, given keys and values in turn.
  public static Expression map(List<Expression> keysAndValues) {
    if (keysAndValues.size() % 2 != 0) {
      throw Expressions.mismatch("map takes a value for each key");
    }
    List<List<Expression>> pairs = Lists.partition(keysAndValues, 2);
    DataType key = Expressions.commonType(pairs.stream().map(List::getFirst).toList());
    DataType value = Expressions.commonType(pairs.stream().map(List::getLast).toList());
    return construct("map", DataType.map(key, value), keysAndValues);
  }

  public static Expression struct(List<String> names, List<Expression> fields) {
    return construct("row", DataType.struct(names, typesOf(fields)), fields);
  }

  /// `base[index]`: an array's element from 1, a map's value, or a struct's field.
  public static Expression subscript(Expression base, Expression index) {
    return base.type().kind() == TypeKind.STRUCT
        ? structElement(base, index)
        : Calls.resolve("element_at", List.of(base, index));
  }

  /// `struct.name`.
  public static Expression field(Expression struct, String name) {
    return structElement(struct, Expressions.literal(name));
  }

  /// The call of a function of this class, if the name is one.
  static Optional<Expression> call(String name, List<Expression> arguments) {
    return Optional.ofNullable(
        switch (name) {
          case "array" -> array(arguments);
          case "map" -> map(arguments);
          case "row", "struct" -> struct(positionalNames(arguments.size()), arguments);
          case "struct_element" ->
              arguments.size() == 2 ? structElement(arguments.get(0), arguments.get(1)) : null;
          case "element_at" ->
              arguments.size() == 2 ? subscript(arguments.get(0), arguments.get(1)) : null;
          case "arrays_zip", "array_zip" -> zip(arguments);
          default -> null;
        });
  }

  private static Expression construct(String name, DataType type, List<Expression> elements) {
    List<Expression> typed = new ArrayList<>();
    for (Expression element : elements) {
      typed.add(as(element, type.part(typed.size() % type.fields().size())));
    }
    boolean known =
        typed.stream().allMatch(each -> each instanceof Literal)
            && (type.kind() != TypeKind.MAP
                || Lists.partition(typed, 2).stream()
                    .noneMatch(pair -> ((Literal) pair.getFirst()).value().isNull()));
    if (known) {
      List<Value> values = typed.stream().map(each -> ((Literal) each).value()).toList();
      return new Literal(NestedValues.of(type, values), type);
    }
    return new Call(FunctionLibrary.overloads(name).getLast(), typed, type);
  }

  /// Aligns the places of literal numbers at once, since an array may list thousands.
  private static Expression as(Expression element, DataType type) {
    if (element instanceof Literal(Value.Int(long value), DataType from)
        && type.isDecimal()
        && type.precision() < DataType.MAX_DECIMAL_DIGITS) {
      Int128 scaled = new Int128().set(value).scaleUp(type.scale() - from.scale());
      return new Literal(scaled.toValue(), type);
    }
    return Expressions.cast(element, type);
  }

  static Expression namedStruct(List<Expression> arguments) {
    List<String> names = new ArrayList<>();
    List<Expression> fields = new ArrayList<>();
    for (List<Expression> pair : Lists.partition(arguments, 2)) {
      if (pair.size() < 2
          || !(pair.getFirst() instanceof Literal(Value.Bytes name, DataType type))
          || !type.isText()) {
        throw Expressions.mismatch("named_struct takes a name in quotes before each value");
      }
      names.add(name.text());
      fields.add(pair.getLast());
    }
    return struct(names, fields);
  }

  private static Expression structElement(Expression struct, Expression selector) {
    DataType type = struct.type();
    if (type.kind() == TypeKind.NULL) {
      return Literal.NULL;
    }
    if (type.kind() != TypeKind.STRUCT) {
      throw Expressions.mismatch("Only a STRUCT has fields, and this is %s", type);
    }
    for (int i = 0; i < type.fields().size(); i++) {
      if (selects(selector, type.fields().get(i), i + 1)) {
        List<Expression> arguments = List.of(struct, Expressions.literal(i + 1));
        return withType(Calls.resolve("struct_element", arguments), type.part(i));
      }
    }
    throw new SheafException(
        ErrorCode.NOT_FOUND, type + " has no field " + selector.toSql(_ -> "?"));
  }

  private static boolean selects(Expression selector, Field field, int position) {
    return switch (selector) {
      case Literal(Value.Bytes name, DataType type) when type.isText() ->
          field.name().equalsIgnoreCase(name.text());
      case Literal(Value.Int(long number), DataType type) when type.isInteger() ->
          number == position;
      default -> throw Expressions.mismatch("A field is chosen by a literal name or position");
    };
  }

  private static Expression zip(List<Expression> arrays) {
    Expression call = Calls.resolve("arrays_zip", arrays);
    List<DataType> parts = call.children().stream().map(each -> each.type().part(0)).toList();
    return withType(call, DataType.array(DataType.struct(positionalNames(parts.size()), parts)));
  }

  private static Call withType(Expression call, DataType type) {
    return new Call(((Call) call).function(), call.children(), type);
  }

  private static List<String> positionalNames(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(position -> "col" + position).toList();
  }

  private static List<DataType> typesOf(List<Expression> expressions) {
    return expressions.stream().map(Expression::type).toList();
  }
}
