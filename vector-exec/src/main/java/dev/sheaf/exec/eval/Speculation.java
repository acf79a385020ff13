package dev.sheaf.exec.eval;

import dev.sheaf.exec.error.SheafException;
import java.util.Optional;
import java.util.function.Supplier;

/// Computes values that the statement may not need, such as a dictionary's unused entries.
public final class Speculation {
  private Speculation() {}

  /// The result, or nothing if some value could not be computed. Other failures pass through.
  public static <T> Optional<T> attempt(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (SheafException e) {
      return switch (e.code()) {
        case INVALID_VALUE, NUMERIC_OVERFLOW, LIMIT_EXCEEDED, NOT_SUPPORTED -> Optional.empty();
        default -> throw e;
      };
    }
  }
}
