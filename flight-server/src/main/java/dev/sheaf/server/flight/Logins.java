package dev.sheaf.server.flight;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Ticker;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Shelf;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Unreachable;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.statement.SessionState;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.auth2.AuthUtilities;
import org.apache.arrow.flight.auth2.CallHeaderAuthenticator;
import org.jspecify.annotations.Nullable;

/// Checks each call's `authorization` header. A password opens a session and is answered with a
/// bearer token, which stands for that session from then on.
final class Logins implements CallHeaderAuthenticator {
  /// No driver logs in again, so a token must outlast a connection that is left open for a weekend.
  static final Duration IDLE_LIMIT = Duration.ofDays(7);

  /// For those with a network connection, and again for those without.
  private static final int MAX_SESSIONS = 10_000;

  private static final String DATABASE_HEADER = "database";
  private static final String COOKIE = "sheaf_session=";

  private static final Call<String, SessionState> FIND =
      new Call<>("find session", String.class, SessionState.class);
  private static final Call<Change, Boolean> CHANGE =
      new Call<>("change session", Change.class, Boolean.class);
  private static final Call<String, Boolean> END =
      new Call<>("end session", String.class, Boolean.class);

  private final Gate gate;
  private final Origins origins;
  private final Supplier<Session> sessions;
  private final Ticker clock;
  private final Supplier<Links.Link> links;
  private final Shelf<Login> connected;

  /// JDBC never says that it has finished, and gRPC closes a connection that is idle, so a session
  /// outlives its connection. Kept apart, these never push out the others.
  private final Shelf<Login> disconnected;

  /// @param link the network connection that it was last used on
  record Login(Session session, Handles handles, Links.Link link) {}

  private record Change(String token, SessionState state) {}

  /// @param sessions opens one that is about to take on the user and state of another node's
  /// @param links gives the connection of the call that is starting
  Logins(
      Gate gate,
      Supplier<Session> sessions,
      Supplier<Links.Link> links,
      Origins origins,
      Ticker clock) {
    this.origins = origins;
    this.gate = gate;
    this.sessions = sessions;
    this.links = links;
    this.clock = clock;
    this.connected = new Shelf<>(clock, IDLE_LIMIT, MAX_SESSIONS, _ -> {});
    this.disconnected = new Shelf<>(clock, IDLE_LIMIT, MAX_SESSIONS, _ -> {});
    origins.answer(FIND, token -> find(token).session.state());
    origins.answer(
        CHANGE,
        change -> {
          find(change.token).session.restore(change.state);
          return true;
        });
    origins.answer(END, this::forget);
  }

  @Override
  public AuthResult authenticate(CallHeaders headers) {
    return FlightErrors.translating(
        () -> {
          links.get().requireRoom();
          String token =
              AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BEARER_PREFIX);
          if (token == null && !headers.containsKey(Auth2Constants.AUTHORIZATION_HEADER)) {
            token = tokenOfCookie(headers);
          }
          if (token == null) {
            return new Token(logIn(headers), true);
          }
          if (origins.isForeign(token)) {
            standIn(token);
          }
          follow(token);
          var _ = find(token).session.rights();
          return new Token(token, false);
        });
  }

  /// @param token a call's peer identity
  synchronized Login find(String token) {
    Login login = connected.get(token);
    login = login != null ? login : disconnected.get(token);
    if (login == null) {
      throw refusal("The session has ended, or the server has restarted; connect again");
    }
    return login;
  }

  void end(String token) {
    var _ = forget(token);
    if (origins.isForeign(token)) {
      origins.ask(token, END, token);
    }
  }

  synchronized void sweep() {
    connected.sweep();
    disconnected.sweep();
  }

  private synchronized boolean forget(String token) {
    return connected.remove(token) != null || disconnected.remove(token) != null;
  }

  /// Its origin is asked on each call, so that the session is the same on every node.
  private void standIn(String token) {
    SessionState state;
    try {
      state = origins.ask(token, FIND, token);
    } catch (SheafException e) {
      throw Unreachable.isCauseOf(e)
          ? refusal("The node that opened the session does not answer; connect again")
          : e;
    }
    synchronized (this) {
      if (connected.get(token) == null && disconnected.get(token) == null) {
        Session session = sessions.get();
        session.restore(state);
        connect(token, session, new Handles(clock, IDLE_LIMIT));
      }
      find(token)
          .session
          .follow(state, changed -> origins.ask(token, CHANGE, new Change(token, changed)));
    }
  }

  private synchronized void follow(String token) {
    Login login = find(token);
    if (!login.link.equals(links.get())) {
      connect(token, login.session, login.handles);
    }
  }

  private synchronized void connect(String token, Session session, Handles handles) {
    Links.Link link = links.get();
    var _ = disconnected.remove(token);
    connected.put(token, session.userId(), new Login(session, handles, link), 1);
    link.whenEnded(() -> disconnect(token, link));
  }

  private synchronized void disconnect(String token, Links.Link ended) {
    Login login = connected.get(token);
    if (login != null && login.link.equals(ended)) {
      var _ = connected.remove(token);
      disconnected.put(token, login.session.userId(), login, 1 + login.handles.load());
    }
  }

  private String logIn(CallHeaders headers) {
    String encoded = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BASIC_PREFIX);
    if (encoded == null) {
      throw refusal("A user name and password are needed");
    }
    Session session = gate.logIn(encoded, links.get().host());
    String database = headers.get(DATABASE_HEADER);
    if (database != null) {
      session.use(database);
    }
    String token = origins.newId();
    connect(token, session, new Handles(clock, IDLE_LIMIT));
    return token;
  }

  /// Java's ADBC driver runs prepared statements without the header, but it can keep cookies.
  private static @Nullable String tokenOfCookie(CallHeaders headers) {
    for (String cookie :
        Splitter.on(';').trimResults().split(Strings.nullToEmpty(headers.get("cookie")))) {
      if (cookie.startsWith(COOKIE)) {
        return cookie.substring(COOKIE.length());
      }
    }
    return null;
  }

  private static SheafException refusal(String message) {
    return new SheafException(ErrorCode.UNAUTHENTICATED, message);
  }

  private record Token(String text, boolean isNew) implements AuthResult {
    @Override
    public String getPeerIdentity() {
      return text;
    }

    @Override
    public void appendToOutgoingHeaders(CallHeaders headers) {
      if (isNew) {
        headers.insert(Auth2Constants.AUTHORIZATION_HEADER, Auth2Constants.BEARER_PREFIX + text);
        headers.insert("set-cookie", COOKIE + text);
      }
    }
  }
}
