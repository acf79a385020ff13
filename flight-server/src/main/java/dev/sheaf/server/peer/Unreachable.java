package dev.sheaf.server.peer;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import org.jspecify.annotations.Nullable;

/// The cause of a failure that came of a node not answering. It may have done what it was asked.
public final class Unreachable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Unreachable(@Nullable Throwable cause) {
    super(null, cause, false, false);
  }

  public static SheafException failure(String message, @Nullable Throwable cause) {
    return new SheafException(ErrorCode.UNAVAILABLE, message, new Unreachable(cause));
  }

  public static boolean isCauseOf(Throwable failure) {
    return SheafException.from(failure).getCause() instanceof Unreachable;
  }
}
