package dev.sheaf.server.statement;

import dev.sheaf.server.history.AuditLog;
import org.jspecify.annotations.Nullable;

/// Something that a session has asked for.
///
/// @param text its SQL, or words in the place of that
/// @param isWork whether it waits its turn in its user's workload group
record Errand(SessionState session, String text, boolean isWork) {
  static Errand of(SessionState session, String verb, @Nullable String database, String table) {
    return new Errand(
        session,
        "%s %s.%s".formatted(verb, database == null ? session.database() : database, table),
        true);
  }

  AuditLog.Entry in(AuditLog audit) {
    return audit.begin(session.login().name(), session.host(), session.database(), text);
  }
}
