package dev.sheaf.server.history;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Records as JSON.
public final class Json {
  /// Making it takes long, and most servers never need it.
  private static final Supplier<ObjectMapper> MAPPER =
      Suppliers.memoize(
          () ->
              new ObjectMapper()
                  .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL)));

  private Json() {}

  public static String write(Object value) {
    try {
      return MAPPER.get().writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw SheafException.from(e);
    }
  }

  public static <T> T read(byte[] text, Class<T> type) {
    try {
      T value = MAPPER.get().readValue(text, type);
      if (value == null) {
        throw new SheafException(ErrorCode.INVALID_INPUT, "The body must be a JSON object");
      }
      return value;
    } catch (IOException e) {
      String problem =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
      throw new SheafException(ErrorCode.INVALID_INPUT, "The body cannot be read: " + problem, e);
    }
  }

  /// The records of a file of JSON Lines, without the lines that a crash has torn.
  static <T> Stream<T> soundLines(byte[] file, Class<T> type) {
    return new String(file, StandardCharsets.UTF_8)
        .lines()
        .filter(line -> !line.isEmpty())
        .flatMap(
            line -> {
              try {
                return Stream.of(read(line.getBytes(StandardCharsets.UTF_8), type));
              } catch (SheafException _) {
                return Stream.empty();
              }
            });
  }
}
