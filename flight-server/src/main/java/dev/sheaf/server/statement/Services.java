package dev.sheaf.server.statement;

import dev.sheaf.server.write.Transactions;

/// The parts of a node that its sessions share.
public record Services(
    Planning planning,
    RunningStatements running,
    StatementRunner runner,
    WriteRunner writes,
    Transactions transactions) {}
