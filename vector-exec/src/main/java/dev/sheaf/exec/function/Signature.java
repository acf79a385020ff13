package dev.sheaf.exec.function;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;

/// The SQL types of a function, written as `VARCHAR, BIGINT -> INT`. A last parameter that ends in
/// `...` stands for one or more arguments.
public record Signature(List<Slot> parameters, boolean variadic, Slot result) {
  public sealed interface Slot {}

  /// A type without its parameters. DECIMAL takes any decimal as it is.
  public record Fixed(TypeKind kind) implements Slot {
    public DataType type() {
      return new DataType(kind, 0, 0);
    }
  }

  /// `T`: the common type of all arguments. The overload whose method returns its form is chosen.
  public record Common() implements Slot {}

  /// `ANY`: every argument keeps its type.
  public record Any() implements Slot {}

  static Signature parse(String text) {
    List<String> words =
        Splitter.on(CharMatcher.anyOf("-,>. ")).omitEmptyStrings().splitToList(text);
    List<Slot> slots = words.stream().map(Signature::slot).toList();
    return new Signature(slots.subList(0, slots.size() - 1), text.contains("..."), slots.getLast());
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
      case Common _ -> "T";
      case Any _ -> "ANY";
    };
  }

  private static Slot slot(String word) {
    return switch (word) {
      case "T" -> new Common();
      case "ANY" -> new Any();
      default -> new Fixed(TypeKind.valueOf(word));
    };
  }
}
