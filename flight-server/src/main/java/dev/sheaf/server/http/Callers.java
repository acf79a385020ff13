package dev.sheaf.server.http;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Ticker;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.server.access.Secrets;
import dev.sheaf.server.access.Shelf;
import dev.sheaf.server.history.Json;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.statement.Session;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Finds out who is calling. A program sends its password with each call. The console sends it
/// once, for a token that stands for a session. That is no cookie, which a browser would also give
/// to every other port of the host.
final class Callers {
  private static final String BASIC = "Basic ";
  private static final String BEARER = "Bearer ";
  private static final Duration IDLE_LIMIT = Duration.ofHours(12);
  private static final int MOST_SESSIONS = 10_000;

  private final Gate gate;
  private final Shelf<Session> sessions =
      new Shelf<>(Ticker.systemTicker(), IDLE_LIMIT, MOST_SESSIONS, _ -> {});

  private record Credentials(@Nullable String user, @Nullable String password) {}

  private record Welcome(String token, String user, boolean isAdmin, String version) {}

  Callers(Gate gate) {
    this.gate = gate;
  }

  void addTo(RoutesConfig routes) {
    routes.post("/api/login", this::logIn);
    routes.post("/api/logout", this::logOut);
  }

  Session sessionOf(Context call) {
    String token = credentials(call, BEARER).orElse(null);
    if (token != null) {
      Session session = sessions.get(token);
      if (session == null) {
        throw new SheafException(
            ErrorCode.UNAUTHENTICATED,
            "The session has ended, or the server has restarted; log in again");
      }
      var _ = session.rights();
      return session;
    }
    try {
      String basic =
          credentials(call, BASIC)
              .orElseThrow(
                  () ->
                      new SheafException(
                          ErrorCode.UNAUTHENTICATED, "A user name and password are needed"));
      return gate.logIn(basic, hostOf(call));
    } catch (SheafException e) {
      if (e.code() == ErrorCode.UNAUTHENTICATED) {
        call.header("WWW-Authenticate", "Basic realm=\"Sheaf\", charset=\"UTF-8\"");
      }
      throw e;
    }
  }

  private void logIn(Context call) {
    Credentials given = Json.read(call.bodyAsBytes(), Credentials.class);
    Session session =
        gate.logIn(
            Strings.nullToEmpty(given.user), Strings.nullToEmpty(given.password), hostOf(call));
    session.set(Variables.PROFILES, "true");
    String token = Secrets.randomText();
    sessions.sweep();
    sessions.put(token, session.userId(), session, 1);
    Rights rights = session.rights();
    Replies.json(call, new Welcome(token, rights.userName(), rights.isAdmin(), Node.VERSION));
  }

  private void logOut(Context call) {
    credentials(call, BEARER).map(sessions::remove).ifPresent(Session::cancelStatements);
    call.status(HttpStatus.NO_CONTENT);
  }

  private static Optional<String> credentials(Context call, String scheme) {
    return Optional.ofNullable(call.header("Authorization"))
        .filter(header -> header.regionMatches(true, 0, scheme, 0, scheme.length()))
        .map(header -> header.substring(scheme.length()).strip());
  }

  private static String hostOf(Context call) {
    return CharMatcher.anyOf("[]").trimFrom(call.req().getRemoteAddr());
  }
}
