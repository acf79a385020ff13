package dev.sheaf.server.statement;

import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import org.jspecify.annotations.Nullable;

/// What a session brings to the meaning of a statement.
///
/// @param id tells the session from all others
record SessionState(long id, String database, Settings settings) {
  SessionState in(String other) {
    return new SessionState(id, other, settings);
  }

  SessionState with(Settings others) {
    return new SessionState(id, database, others);
  }

  /// @param value null for the default
  SessionState with(String variable, @Nullable String value) {
    return with(Variables.set(settings, variable, value));
  }
}
