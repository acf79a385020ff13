package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.Arrays;
import java.util.Locale;

/// Reads the arguments that are one of a few words.
final class Choices {
  private Choices() {}

  /// The choice of this name, in any case.
  static <T extends Enum<T>> T named(String name, T[] choices, String what) {
    for (T choice : choices) {
      if (choice.name().equalsIgnoreCase(name)) {
        return choice;
      }
    }
    throw invalid(
        name,
        "%s; use one of %s".formatted(what, Arrays.toString(choices).toLowerCase(Locale.ROOT)));
  }

  static SheafException invalid(String text, String what) {
    return new SheafException(
        ErrorCode.INVALID_VALUE,
        ValueText.describe(Value.of(text), DataType.VARCHAR) + " is not " + what);
  }
}
