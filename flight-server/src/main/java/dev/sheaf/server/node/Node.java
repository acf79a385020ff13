package dev.sheaf.server.node;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.statement.Session;
import java.util.UUID;

/// A running Sheaf node, without its network.
public final class Node implements AutoCloseable {
  private Node() {}

  /// Opens the data folder, or makes it, and recovers every acknowledged write.
  ///
  /// @throws FolderInUseException if another node holds the folder
  public static Node start(NodeConfig config) {
    throw new UnsupportedOperationException();
  }

  public UUID id() {
    throw new UnsupportedOperationException();
  }

  public MemoryBudget budget() {
    throw new UnsupportedOperationException();
  }

  /// A session in the database `main`, with default settings.
  public Session openSession() {
    throw new UnsupportedOperationException();
  }

  /// Cancels the running statements, waits for them, and releases the data folder.
  @Override
  public void close() {}
}
