package dev.sheaf.server.statement;

import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.server.catalog.Login;
import org.jspecify.annotations.Nullable;

/// What a session brings to the meaning of a statement.
///
/// @param id tells the session from all others
/// @param host the client's address, or empty for the node's own process
/// @param catalog the current one if that is external, and else empty
public record SessionState(
    long id, Login login, String host, String catalog, String database, Settings settings) {
  private static final long NOBODY = 0;

  /// For a part of a statement whose rights have been checked by the node that runs the whole.
  static SessionState ofNobody(Settings settings) {
    return new SessionState(NOBODY, Login.ROOT, "", "", "", settings);
  }

  boolean isNobody() {
    return id == NOBODY;
  }

  SessionState in(String otherCatalog, String other) {
    return new SessionState(id, login, host, otherCatalog, other, settings);
  }

  SessionState of(long session) {
    return new SessionState(session, login, host, catalog, database, settings);
  }

  SessionState with(Login other) {
    return new SessionState(id, other, host, catalog, database, settings);
  }

  SessionState with(Settings others) {
    return new SessionState(id, login, host, catalog, database, others);
  }

  /// @param value null for the default
  SessionState with(String variable, @Nullable String value) {
    return with(Variables.set(settings, variable, value));
  }
}
