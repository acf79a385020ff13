package dev.sheaf.server.statement;

/// The parts of a node that its sessions share.
public record Services(Planning planning, RunningStatements running, StatementRunner runner) {}
