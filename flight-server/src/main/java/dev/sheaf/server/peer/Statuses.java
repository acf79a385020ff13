package dev.sheaf.server.peer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import io.grpc.Status;
import java.util.List;

/// How a failure crosses from node to node.
final class Statuses {
  private static final String UNREACHABLE = "UNREACHABLE";

  private Statuses() {}

  static RuntimeException of(Throwable thrown) {
    SheafException failure = SheafException.from(thrown);
    return Status.ABORTED
        .withDescription(
            (Unreachable.isCauseOf(failure) ? UNREACHABLE : failure.code())
                + " "
                + failure.getMessage())
        .asRuntimeException();
  }

  /// Whether the node itself gave it.
  static boolean isAnswer(Throwable thrown) {
    return Status.fromThrowable(thrown).getCode() == Status.Code.ABORTED;
  }

  static SheafException toFailure(Throwable thrown, String address) {
    if (!isAnswer(thrown)) {
      return Unreachable.failure(
          "The node at %s cannot be reached: %s"
              .formatted(address, Throwables.getRootCause(thrown).getMessage()),
          thrown);
    }
    List<String> parts =
        Splitter.on(' ')
            .limit(2)
            .splitToList(requireNonNull(Status.fromThrowable(thrown).getDescription()));
    return parts.getFirst().equals(UNREACHABLE)
        ? Unreachable.failure(parts.getLast(), null)
        : new SheafException(ErrorCode.valueOf(parts.getFirst()), parts.getLast());
  }
}
