package dev.sheaf.exec.error;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/// A failure that ends a statement, with a message written for the user.
public final class SheafException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  public SheafException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public SheafException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /// The user's view of any failure: what Sheaf did not foresee becomes an internal error.
  public static SheafException from(Throwable failure) {
    return switch (failure) {
      case SheafException known -> known;
      case CompletionException _, ExecutionException _ -> from(requireNonNull(failure.getCause()));
      case IOException _, UncheckedIOException _ ->
          new SheafException(ErrorCode.IO_ERROR, failure.toString(), failure);
      case OutOfMemoryError _ ->
          new SheafException(
              ErrorCode.OUT_OF_MEMORY, "The node ran out of heap; raise --memory", failure);
      default -> new SheafException(ErrorCode.INTERNAL, failure.toString(), failure);
    };
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
