package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.access.Secrets;
import dev.sheaf.server.statement.Session;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Supplier;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.auth2.AuthUtilities;
import org.apache.arrow.flight.auth2.CallHeaderAuthenticator;

/// Checks each call's `authorization` header. A password opens a session and is answered with a
/// bearer token, which stands for that session from then on.
final class Logins implements CallHeaderAuthenticator {
  /// No driver logs in again, so a token must outlast a connection that is left open for a weekend.
  static final Duration IDLE_LIMIT = Duration.ofDays(7);

  /// JDBC never says that it has finished, so the longest idle session makes way for a new one.
  private static final int MAX_SESSIONS = 10_000;

  private static final String DATABASE_HEADER = "database";

  private final RootPassword password;
  private final Supplier<Session> sessions;
  private final Cache<String, Login> byToken;

  record Login(Session session, Handles handles) {}

  Logins(RootPassword password, Supplier<Session> sessions, Ticker clock) {
    this.password = password;
    this.sessions = sessions;
    this.byToken =
        CacheBuilder.newBuilder()
            .maximumSize(MAX_SESSIONS)
            .expireAfterAccess(IDLE_LIMIT)
            .ticker(clock)
            .build();
  }

  @Override
  public AuthResult authenticate(CallHeaders headers) {
    return FlightErrors.translating(
        () -> {
          String token =
              AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BEARER_PREFIX);
          if (token == null) {
            return new Token(logIn(headers), true);
          }
          var _ = find(token);
          return new Token(token, false);
        });
  }

  /// @param token a call's peer identity
  Login find(String token) {
    Login login = byToken.getIfPresent(token);
    if (login == null) {
      throw refusal("The session has ended, or the server has restarted; connect again");
    }
    return login;
  }

  void end(String token) {
    byToken.invalidate(token);
  }

  private String logIn(CallHeaders headers) {
    String encoded = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BASIC_PREFIX);
    if (encoded == null) {
      throw refusal("A user name and password are needed");
    }
    String credentials = decode(encoded);
    int colon = credentials.indexOf(':');
    if (colon < 0
        || !password.accepts(credentials.substring(0, colon), credentials.substring(colon + 1))) {
      throw refusal("The user name or password is wrong");
    }
    Session session = sessions.get();
    String database = headers.get(DATABASE_HEADER);
    if (database != null) {
      session.use(database);
    }
    String token = Secrets.randomText();
    byToken.put(token, new Login(session, new Handles()));
    return token;
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw refusal("The authorization header is not valid Base64");
    }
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
      }
    }
  }
}
