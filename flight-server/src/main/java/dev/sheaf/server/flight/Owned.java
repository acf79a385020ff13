package dev.sheaf.server.flight;

import dev.sheaf.server.statement.Session;

/// The id of a ticket, a result or a stage, with the user who shows it. To any but the one who was
/// given it, it is unknown.
record Owned(String id, long userId) {
  Owned(String id, Session session) {
    this(id, session.userId());
  }
}
