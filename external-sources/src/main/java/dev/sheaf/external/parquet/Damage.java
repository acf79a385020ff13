package dev.sheaf.external.parquet;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;

/// Bytes that break the Parquet format.
///
/// Pages are decoded from heap arrays, so any damage that no check here foresees ends in one of the
/// JVM's own exceptions, and is reported in the same way.
final class Damage extends RuntimeException {
  private static final long serialVersionUID = 1;

  Damage(String problem) {
    super(problem);
  }

  static void check(boolean sound, String problem) {
    if (!sound) {
      throw new Damage(problem);
    }
  }

  /// The user's view of a failure to decode `part` of a file.
  static SheafException report(InputFile file, String part, Exception cause) {
    if (cause instanceof SheafException known) {
      return known;
    }
    String detail = cause instanceof Damage ? ": " + cause.getMessage() : "";
    return new SheafException(
        ErrorCode.INVALID_INPUT, "%s: %s is damaged%s".formatted(file.name(), part, detail), cause);
  }
}
