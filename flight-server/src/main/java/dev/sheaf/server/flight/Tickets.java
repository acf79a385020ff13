package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Shelf;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.Query;
import dev.sheaf.server.statement.ResultSource;
import dev.sheaf.server.statement.Session;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Queries between the call that planned them and the end of the call that runs them. A ticket is
/// good once, on any connection of its user to any node.
final class Tickets {
  static final Duration LIFE = Duration.ofMinutes(10);

  private static final int MAX_WAITING = 10_000;
  private static final Call<Owned, Query.Portable> TAKE =
      new Call<>("take ticket", Owned.class, Query.Portable.class);
  private static final Call<Owned, Boolean> CANCEL =
      new Call<>("cancel ticket", Owned.class, Boolean.class);

  private final Origins origins;
  private final Supplier<Session> sessions;
  private final Shelf<Entry> waiting;
  private final Map<Owned, Entry> running = new ConcurrentHashMap<>();

  record Entry(ResultSource rows, Schema schema, Cancellation cancellation) {
    Entry(ResultSource rows) {
      this(rows, WireSchemas.ofResult(rows.fields()), new Cancellation());
    }
  }

  /// @param sessions opens one that is about to take on another's user and state
  Tickets(Origins origins, Supplier<Session> sessions, Ticker clock) {
    this.origins = origins;
    this.sessions = sessions;
    this.waiting = new Shelf<>(clock, LIFE, MAX_WAITING, _ -> {});
    origins.answer(TAKE, this::handOver);
    origins.answer(CANCEL, this::cancelHere);
  }

  String issue(Entry entry, Session session) {
    Owned ticket = new Owned(origins.newId(), session);
    waiting.put(keyOf(ticket), ticket.userId(), entry, 1);
    return ticket.id();
  }

  /// The caller must [#finish] the ticket.
  Entry claim(Owned ticket) {
    if (origins.isForeign(ticket.id())) {
      Entry adopted = new Entry(sessions.get().adopt(origins.ask(ticket.id(), TAKE, ticket)));
      waiting.put(keyOf(ticket), ticket.userId(), adopted, 1);
    }
    return claimHere(ticket);
  }

  void finish(Owned ticket) {
    running.remove(ticket);
  }

  /// False if the query has already ended.
  boolean cancel(Owned ticket) {
    return cancelHere(ticket) || origins.askAll(CANCEL, ticket);
  }

  void sweep() {
    waiting.sweep();
  }

  private boolean cancelHere(Owned ticket) {
    Entry entry = find(ticket);
    if (entry != null) {
      entry.cancellation().cancel();
    }
    return entry != null;
  }

  private Query.Portable handOver(Owned ticket) {
    Entry entry = claimHere(ticket);
    finish(ticket);
    entry.cancellation.check();
    return ((Query) entry.rows).portable();
  }

  private synchronized Entry claimHere(Owned ticket) {
    Entry entry = waiting.get(keyOf(ticket));
    if (entry == null) {
      throw new SheafException(
          ErrorCode.NOT_FOUND, "The ticket has been used or has expired; run the query again");
    }
    var _ = waiting.remove(keyOf(ticket));
    running.put(ticket, entry);
    return entry;
  }

  private synchronized @Nullable Entry find(Owned ticket) {
    return running.getOrDefault(ticket, waiting.get(keyOf(ticket)));
  }

  private static String keyOf(Owned ticket) {
    return ticket.userId() + " " + ticket.id();
  }
}
