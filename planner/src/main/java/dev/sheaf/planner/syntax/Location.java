package dev.sheaf.planner.syntax;

import com.google.errorprone.annotations.FormatMethod;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/// A place in a statement's text, counted from 1.
public record Location(int line, int column) {
  public static final Location START = new Location(1, 1);

  private static final Pattern PLACED = Pattern.compile("\\(line \\d+, column \\d+\\)$");

  @FormatMethod
  public SheafException error(ErrorCode code, String format, Object... arguments) {
    return new SheafException(code, format.formatted(arguments) + " (" + this + ")");
  }

  public SheafException unsupported(String feature) {
    return error(ErrorCode.NOT_SUPPORTED, "Sheaf does not support %s yet", feature);
  }

  /// Runs code that knows nothing of the text, and adds this place to those of its errors that have
  /// none.
  public <T> T blame(Supplier<T> code) {
    try {
      return code.get();
    } catch (SheafException e) {
      throw PLACED.matcher(e.getMessage()).find()
          ? e
          : new SheafException(e.code(), e.getMessage() + " (" + this + ")", e);
    }
  }

  @Override
  public String toString() {
    return "line " + line + ", column " + column;
  }
}
