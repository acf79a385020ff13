package dev.sheaf.server.query;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.exchange.Mailbox;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/// One node's connections to the others that run a query with it. Closing it stops all that it has
/// assigned.
public interface Team extends AutoCloseable {
  UUID self();

  /// What this node's end of an exchange fills for another.
  Mailbox outbox(int exchange, UUID reader, long mostBytes);

  /// Has another node's outbox flow into `inbox`, until it ends or that declines.
  void connect(int exchange, UUID writer, Mailbox inbox);

  /// The result never fails; [#failure] completes instead.
  CompletableFuture<Figures> assign(UUID node, Assignment work);

  /// Completes with the first failure of a connection, or of assigned work.
  CompletableFuture<SheafException> failure();

  /// The name by which users know a node.
  String nameOf(UUID node);

  @Override
  void close();
}
