package dev.sheaf.server.history;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.util.function.Supplier;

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
}
