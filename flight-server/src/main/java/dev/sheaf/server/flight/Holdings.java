package dev.sheaf.server.flight;

/// All that a server keeps for its clients between their calls.
record Holdings(Logins logins, Tickets tickets, SplitResults splits, Stages stages)
    implements AutoCloseable {
  /// Lets go of what has expired.
  void sweep() {
    logins.sweep();
    tickets.sweep();
    splits.sweep();
    stages.sweep();
  }

  @Override
  public void close() {
    splits.close();
    stages.close();
  }
}
