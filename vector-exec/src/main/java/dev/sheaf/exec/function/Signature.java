package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The SQL types of a function, written as `VARCHAR, BIGINT -> INT` or `MAP<K, V> -> ARRAY<K>`. A
/// last parameter that ends in `...` stands for one or more arguments.
public record Signature(List<Slot> parameters, boolean variadic, Slot result) {
  private static final Pattern TOKEN = Pattern.compile("->|\\w+|[<>]");

  public sealed interface Slot {}

  /// A type without its parameters. DECIMAL takes any decimal as it is, and STRUCT any struct.
  public record Fixed(TypeKind kind) implements Slot {
    public DataType type() {
      return new DataType(kind, 0, 0);
    }
  }

  /// One letter, such as `T`: the common type of all that stand in its places. A method takes or
  /// gives any such type as an `Element`; otherwise the overload that has the type's form is
  /// chosen.
  public record Variable(String name) implements Slot {}

  /// `ANY`: every argument keeps its type.
  public record Any() implements Slot {}

  /// `ARRAY<T>`, `MAP<K, V>` or `STRUCT<key VARCHAR, value T>`.
  ///
  /// @param names of a struct's fields
  public record Nested(TypeKind kind, List<String> names, List<Slot> parts) implements Slot {
    public DataType of(List<DataType> types) {
      return switch (kind) {
        case ARRAY -> DataType.array(types.getFirst());
        case MAP -> DataType.map(types.getFirst(), types.getLast());
        default -> DataType.struct(names, types);
      };
    }
  }

  public static Signature parse(String text) {
    Deque<String> tokens = new ArrayDeque<>();
    TOKEN.matcher(text).results().forEach(match -> tokens.add(match.group()));
    List<Slot> parameters = new ArrayList<>();
    while (!take(tokens, "->")) {
      parameters.add(slot(tokens));
    }
    return new Signature(List.copyOf(parameters), text.contains("..."), slot(tokens));
  }

  public boolean takes(int arguments) {
    return variadic ? arguments >= parameters.size() : arguments == parameters.size();
  }

  public Slot parameter(int argument) {
    return parameters.get(Math.min(argument, parameters.size() - 1));
  }

  public static String spell(Slot slot) {
    return switch (slot) {
      case Fixed(TypeKind kind) -> kind.name();
      case Variable(String name) -> name;
      case Any _ -> "ANY";
      case Nested(TypeKind kind, List<String> names, List<Slot> parts) ->
          IntStream.range(0, parts.size())
              .mapToObj(i -> (names.isEmpty() ? "" : names.get(i) + " ") + spell(parts.get(i)))
              .collect(Collectors.joining(",", kind + "<", ">"));
    };
  }

  private static Slot slot(Deque<String> tokens) {
    String word = tokens.remove();
    if (word.length() == 1) {
      return new Variable(word);
    }
    if (word.equals("ANY")) {
      return new Any();
    }
    TypeKind kind = TypeKind.valueOf(word);
    if (!take(tokens, "<")) {
      return new Fixed(kind);
    }
    List<String> names = new ArrayList<>();
    List<Slot> parts = new ArrayList<>();
    while (!take(tokens, ">")) {
      if (kind == TypeKind.STRUCT) {
        names.add(tokens.remove());
      }
      parts.add(slot(tokens));
    }
    return new Nested(kind, List.copyOf(names), List.copyOf(parts));
  }

  private static boolean take(Deque<String> tokens, String expected) {
    boolean found = expected.equals(tokens.peek());
    if (found) {
      tokens.remove();
    }
    return found;
  }
}
