package dev.sheaf.planner.syntax;

import com.google.errorprone.annotations.FormatMethod;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.function.Supplier;

/// A place in a statement's text, counted from 1.
public record Location(int line, int column) {
  public static final Location START = new Location(1, 1);

  @FormatMethod
  public SheafException error(ErrorCode code, String format, Object... arguments) {
    return new SheafException(code, format.formatted(arguments) + " (" + this + ")");
  }

  public SheafException unsupported(String feature) {
    return error(ErrorCode.NOT_SUPPORTED, "Sheaf does not support %s yet", feature);
  }

  /// Runs code that knows nothing of the text, and adds this place to its errors.
  public <T> T blame(Supplier<T> code) {
    try {
      return code.get();
    } catch (SheafException e) {
      throw new SheafException(e.code(), e.getMessage() + " (" + this + ")", e);
    }
  }

  @Override
  public String toString() {
    return "line " + line + ", column " + column;
  }
}
