package dev.sheaf.server.query;

import dev.sheaf.exec.error.SheafException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/// A query that this node has begun, alone or with others.
///
/// @param name this node's, or empty if it is alone
/// @param others what each will report, by its name
/// @param failure completes if one of them fails, or is lost
record Coordination(
    QueryRun own,
    String name,
    Map<String, CompletableFuture<Figures>> others,
    CompletableFuture<SheafException> failure) {}
