package dev.sheaf.server.flight;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.RootPassword;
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

  private final RootPassword password;
  private final Origins origins;
  private final Supplier<Session> sessions;
  private final Ticker clock;
  private final Supplier<Links.Link> links;
  private final Cache<String, Login> connected;

  /// JDBC never says that it has finished, and gRPC closes a connection that is idle, so a session
  /// outlives its connection. Kept apart, these never push out the others.
  private final Cache<String, Login> disconnected;

  /// @param link the network connection that it was last used on
  record Login(Session session, Handles handles, Links.Link link) {}

  private record Change(String token, SessionState state) {}

  /// @param links gives the connection of the call that is starting
  Logins(
      RootPassword password,
      Supplier<Session> sessions,
      Supplier<Links.Link> links,
      Origins origins,
      Ticker clock) {
    this.origins = origins;
    this.password = password;
    this.sessions = sessions;
    this.links = links;
    this.clock = clock;
    this.connected = expiring(clock).maximumSize(MAX_SESSIONS).build();
    this.disconnected =
        expiring(clock)
            .maximumWeight(MAX_SESSIONS)
            .weigher((String _, Login login) -> 1 + login.handles.load())
            .build();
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
          return new Token(token, false);
        });
  }

  /// @param token a call's peer identity
  synchronized Login find(String token) {
    Login login = connected.getIfPresent(token);
    login = login != null ? login : disconnected.getIfPresent(token);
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
    connected.cleanUp();
    disconnected.cleanUp();
  }

  private synchronized boolean forget(String token) {
    return connected.asMap().remove(token) != null || disconnected.asMap().remove(token) != null;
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
      if (connected.getIfPresent(token) == null && disconnected.getIfPresent(token) == null) {
        connect(token, sessions.get(), new Handles(clock, IDLE_LIMIT));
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
    disconnected.invalidate(token);
    connected.put(token, new Login(session, handles, link));
    link.whenEnded(() -> disconnect(token, link));
  }

  private synchronized void disconnect(String token, Links.Link ended) {
    Login login = connected.getIfPresent(token);
    if (login != null && login.link.equals(ended)) {
      connected.invalidate(token);
      disconnected.put(token, login);
    }
  }

  private static CacheBuilder<Object, Object> expiring(Ticker clock) {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .expireAfterAccess(IDLE_LIMIT)
        .ticker(clock);
  }

  private String logIn(CallHeaders headers) {
    String encoded = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BASIC_PREFIX);
    if (encoded == null) {
      throw refusal("A user name and password are needed");
    }
    if (!password.acceptsBasic(encoded)) {
      throw refusal("The user name or password is wrong");
    }
    Session session = sessions.get();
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
