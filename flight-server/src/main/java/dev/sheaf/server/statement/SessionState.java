package dev.sheaf.server.statement;

import dev.sheaf.planner.session.Settings;

/// What a session brings to the meaning of a statement.
record SessionState(String database, Settings settings) {}
