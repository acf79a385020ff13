package dev.sheaf.server.statement;

import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import org.jspecify.annotations.Nullable;

/// What a session brings to the meaning of a statement.
///
/// @param id tells the session from all others
public record SessionState(long id, String database, Settings settings) {
  /// The id of no session.
  static final long NOBODY = 0;

  SessionState in(String other) {
    return new SessionState(id, other, settings);
  }

  SessionState of(long session) {
    return new SessionState(session, database, settings);
  }

  SessionState with(Settings others) {
    return new SessionState(id, database, others);
  }

  /// @param value null for the default
  SessionState with(String variable, @Nullable String value) {
    return with(Variables.set(settings, variable, value));
  }
}
