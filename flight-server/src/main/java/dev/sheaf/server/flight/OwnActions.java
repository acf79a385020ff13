package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.statement.Session;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.Result;

/// The actions that Flight SQL lacks. Each takes and gives one JSON object.
public final class OwnActions {
  public static final String PROGRESS = "sheaf.progress";
  public static final String CANCEL = "sheaf.cancel";

  /// Making it takes long, and most servers never need it.
  private static final Supplier<ObjectMapper> JSON =
      Suppliers.memoize(
          () ->
              new ObjectMapper()
                  .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL)));

  private final Map<String, Handler> handlers = new LinkedHashMap<>();

  private record Handler(String description, BiFunction<Session, byte[], Object> call) {}

  OwnActions(Stages stages) {
    add(
        PROGRESS,
        "How many rows the session's statements have read, of how many",
        (session, _) -> session.completion());
    add(
        CANCEL,
        "Stops the session's statements",
        (session, _) -> {
          session.cancelStatements();
          return Map.of();
        });
    add(
        "sheaf.stage.begin",
        "Begins a write in parts",
        (session, body) -> stages.begin(session, read(body, Stages.Begin.class)));
    add(
        "sheaf.stage.renew",
        "Keeps a stage from expiring",
        (_, body) -> stages.renew(read(body, Stages.Named.class)));
    add(
        "sheaf.stage.commit",
        "Publishes some parts of a stage at once",
        (_, body) -> stages.commit(read(body, Stages.Commit.class), Calls.cancellation()));
    add(
        "sheaf.stage.abort",
        "Gives up a stage",
        (_, body) -> stages.abort(read(body, Stages.Named.class)));
  }

  public static <T> T read(byte[] body, Class<T> type) {
    try {
      T value = JSON.get().readValue(body, type);
      if (value == null) {
        throw new SheafException(ErrorCode.INVALID_INPUT, "An action's body must be a JSON object");
      }
      return value;
    } catch (IOException e) {
      String problem =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
      throw new SheafException(
          ErrorCode.INVALID_INPUT, "An action's body cannot be read: " + problem, e);
    }
  }

  List<ActionType> types() {
    return handlers.entrySet().stream()
        .map(each -> new ActionType(each.getKey(), each.getValue().description))
        .toList();
  }

  boolean has(Action action) {
    return handlers.containsKey(action.getType());
  }

  Result run(Action action, Session session) {
    Object answer =
        requireNonNull(handlers.get(action.getType())).call.apply(session, action.getBody());
    try {
      return new Result(JSON.get().writeValueAsBytes(answer));
    } catch (JsonProcessingException e) {
      throw SheafException.from(e);
    }
  }

  private void add(String type, String description, BiFunction<Session, byte[], Object> call) {
    handlers.put(type, new Handler(description, call));
  }
}
