package dev.sheaf.server.http;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.history.Json;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.nio.charset.StandardCharsets;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The forms that all answers but Stream Load's share.
final class Replies {
  private static final Logger LOGGER = LoggerFactory.getLogger(Replies.class);

  record Problem(ErrorCode code, String message) {
    static Problem of(Throwable thrown) {
      SheafException failure = SheafException.from(thrown);
      if (failure.code() == ErrorCode.INTERNAL) {
        LOGGER.error("A call over HTTP failed", failure);
      }
      return new Problem(failure.code(), failure.getMessage());
    }
  }

  private Replies() {}

  static void json(Context call, Object value) {
    call.contentType(ContentType.APPLICATION_JSON)
        .result(Json.write(value).getBytes(StandardCharsets.UTF_8));
  }

  static void text(Context call, String text) {
    call.contentType("text/plain; charset=utf-8").result(text.getBytes(StandardCharsets.UTF_8));
  }

  static void fail(SheafException failure, Context call) {
    call.status(
        switch (failure.code()) {
          case UNAUTHENTICATED -> HttpStatus.UNAUTHORIZED;
          case PERMISSION_DENIED -> HttpStatus.FORBIDDEN;
          case NOT_FOUND -> HttpStatus.NOT_FOUND;
          case UNAVAILABLE, OUT_OF_MEMORY -> HttpStatus.SERVICE_UNAVAILABLE;
          case INTERNAL, IO_ERROR, CORRUPT_DATA -> HttpStatus.INTERNAL_SERVER_ERROR;
          default -> HttpStatus.BAD_REQUEST;
        });
    json(call, Problem.of(failure));
  }

  /// A parameter of the query string that is a whole number.
  static long number(Context call, String name) {
    Long number = Longs.tryParse(Strings.nullToEmpty(call.queryParam(name)));
    if (number == null || number < 0) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "The parameter %s must be a number".formatted(name));
    }
    return number;
  }
}
