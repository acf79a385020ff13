package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;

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

  Outcome outcome() {
    return new Outcome.Refused(code, requireNonNull(getMessage()));
  }
}
