package dev.sheaf.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.history.Json;
import dev.sheaf.server.history.QueryHistory;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.PreparedStatement;
import dev.sheaf.server.statement.Session;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs SQL for the console, which also learns most of what it shows by SHOW statements. So it has
/// no rules of its own about who may see what.
record SqlCalls(Callers callers, QueryHistory history) {
  private static final int USUAL_ROWS = 1000;
  private static final int MOST_ROWS = 10_000;

  private record Request(@Nullable String sql, @Nullable Integer limit) {}

  /// Of the last statement that ran: the script's last, or the first that failed.
  ///
  /// @param statements how many ran
  /// @param queryId empty unless it read or wrote rows
  private record Outcome(
      int statements,
      @Nullable FirstRows result,
      long rowsWritten,
      Replies.@Nullable Problem error,
      double millis,
      String queryId,
      String database) {}

  void addTo(RoutesConfig routes) {
    routes.post("/api/sql", this::run);
    routes.post(
        "/api/cancel",
        call -> {
          callers.sessionOf(call).cancelStatements();
          call.status(HttpStatus.NO_CONTENT);
        });
  }

  static FirstRows show(Session session, String sql) {
    return rowsOf(session.prepareToRun(sql), session, MOST_ROWS);
  }

  private void run(Context call) {
    Session session = callers.sessionOf(call);
    Request request = Json.read(call.bodyAsBytes(), Request.class);
    int limit = requireNonNullElse(request.limit, USUAL_ROWS);
    if (request.sql == null || limit < 1 || limit > MOST_ROWS) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "The body needs sql, and any limit must be from 1 to " + MOST_ROWS);
    }
    Outcome outcome = new Outcome(0, null, 0, null, 0, "", session.database());
    for (String sql : Session.split(request.sql)) {
      if (outcome.error == null) {
        outcome = run(session, sql, limit, outcome.statements + 1);
      }
    }
    Replies.json(call, outcome);
  }

  private Outcome run(Session session, String sql, int limit, int number) {
    String before = history.lastOf(session.state().id());
    long start = System.nanoTime();
    FirstRows result = null;
    long written = 0;
    Replies.Problem error = null;
    try {
      PreparedStatement statement = session.prepareToRun(sql);
      if (statement.returnsRows()) {
        result = rowsOf(statement, session, limit);
      } else {
        written = statement.update(List.of(), new Cancellation());
      }
    } catch (RuntimeException e) {
      error = Replies.Problem.of(e);
    }
    double millis = (System.nanoTime() - start) / 1e6;
    String after = history.lastOf(session.state().id());
    return new Outcome(
        number,
        result,
        written,
        error,
        millis,
        after.equals(before) ? "" : after,
        session.database());
  }

  private static FirstRows rowsOf(PreparedStatement statement, Session session, int limit) {
    return FirstRows.of(statement.bind(List.of()), limit, session.state().settings().timeZone());
  }
}
