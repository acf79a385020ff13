package dev.sheaf.server.flight;

import static java.util.Objects.requireNonNull;

import dev.sheaf.server.history.Json;
import dev.sheaf.server.statement.Session;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.Result;

/// The actions that Flight SQL lacks. Each takes and gives one JSON object.
public final class OwnActions {
  public static final String PROGRESS = "sheaf.progress";
  public static final String CANCEL = "sheaf.cancel";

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
        (session, body) -> stages.begin(session, Json.read(body, Stages.Begin.class)));
    add(
        "sheaf.stage.renew",
        "Keeps a stage from expiring",
        (session, body) -> stages.renew(session, Json.read(body, Stages.Named.class)));
    add(
        "sheaf.stage.commit",
        "Publishes some parts of a stage at once",
        (session, body) ->
            stages.commit(session, Json.read(body, Stages.Commit.class), Calls.cancellation()));
    add(
        "sheaf.stage.abort",
        "Gives up a stage",
        (session, body) -> stages.abort(session, Json.read(body, Stages.Named.class)));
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
    return new Result(Json.write(answer).getBytes(StandardCharsets.UTF_8));
  }

  private void add(String type, String description, BiFunction<Session, byte[], Object> call) {
    handlers.put(type, new Handler(description, call));
  }
}
