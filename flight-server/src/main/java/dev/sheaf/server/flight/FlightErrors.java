package dev.sheaf.server.flight;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.function.Supplier;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Turns failures into Flight's. No driver passes on an error code, so ours leads the message.
final class FlightErrors {
  private static final Logger LOG = LoggerFactory.getLogger(FlightErrors.class);

  /// The message travels percent-encoded in a trailer, and a client drops one of over 8 KB.
  private static final int MAX_ENCODED_LENGTH = 4000;

  private FlightErrors() {}

  static FlightRuntimeException toFlight(Throwable failure) {
    if (failure instanceof FlightRuntimeException flight) {
      return flight;
    }
    SheafException error = SheafException.from(failure);
    CallStatus status = status(error.code());
    if (status.code() == FlightStatusCode.INTERNAL) {
      LOG.error("A call failed", error);
    }
    return status
        .withDescription(shorten(error.code() + ": " + error.getMessage()))
        .toRuntimeException();
  }

  /// The result of `call`, or its failure in Flight's form.
  static <T> T translating(Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException | Error e) {
      throw toFlight(e);
    }
  }

  static void translating(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException | Error e) {
      throw toFlight(e);
    }
  }

  private static CallStatus status(ErrorCode code) {
    return switch (code) {
      // Python takes UNIMPLEMENTED for a server without prepared statements, and tries again.
      case SYNTAX_ERROR,
          INVALID_STATEMENT,
          TYPE_MISMATCH,
          INVALID_VALUE,
          NUMERIC_OVERFLOW,
          INVALID_INPUT,
          NOT_SUPPORTED,
          LIMIT_EXCEEDED ->
          CallStatus.INVALID_ARGUMENT;
      case NOT_FOUND -> CallStatus.NOT_FOUND;
      case ALREADY_EXISTS -> CallStatus.ALREADY_EXISTS;
      case OUT_OF_MEMORY -> CallStatus.RESOURCE_EXHAUSTED;
      case CANCELLED -> CallStatus.CANCELLED;
      case TIMED_OUT -> CallStatus.TIMED_OUT;
      case UNAUTHENTICATED -> CallStatus.UNAUTHENTICATED;
      case PERMISSION_DENIED -> CallStatus.UNAUTHORIZED;
      case CONFLICT, UNAVAILABLE -> CallStatus.UNAVAILABLE;
      case CORRUPT_DATA, IO_ERROR, INTERNAL -> CallStatus.INTERNAL;
    };
  }

  private static String shorten(String message) {
    int encoded = 0;
    for (int at = 0; at < message.length(); at = message.offsetByCodePoints(at, 1)) {
      char next = message.charAt(at);
      encoded += next >= 0x80 ? 12 : next < ' ' || next == '%' ? 3 : 1;
      if (encoded > MAX_ENCODED_LENGTH) {
        return message.substring(0, at) + "...";
      }
    }
    return message;
  }
}
