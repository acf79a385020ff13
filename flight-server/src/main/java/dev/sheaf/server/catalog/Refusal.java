package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;

/// Abandons the draft of an entry that does not fit the catalog.
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  Refusal(ErrorCode code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  static Refusal conflict(String cause) {
    return new Refusal(ErrorCode.CONFLICT, cause + "; the statement had no effect");
  }

  static Refusal notInBin(String what) {
    return new Refusal(
        ErrorCode.NOT_FOUND,
        "There is no " + what + " that was dropped within a day, and without FORCE");
  }

  /// Runs a step that the catalog itself worked out, and so cannot refuse.
  static void never(Step step) {
    try {
      step.run();
    } catch (Refusal refusal) {
      throw new IllegalStateException(refusal);
    }
  }

  interface Step {
    void run() throws Refusal;
  }

  boolean isConflict() {
    return code == ErrorCode.CONFLICT;
  }

  SheafException toFailure() {
    return new SheafException(code, requireNonNull(getMessage()));
  }

  Outcome outcome() {
    return new Outcome.Refused(code, requireNonNull(getMessage()));
  }
}
