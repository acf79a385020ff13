package dev.sheaf.planner.syntax;

/// One statement, which may be planned many times, on any thread.
public record ParsedStatement(Statement statement, int parameterCount) {}
