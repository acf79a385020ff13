package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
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
/// good once, on any logged-in connection to any node.
final class Tickets {
  static final Duration LIFE = Duration.ofMinutes(10);

  private static final int MAX_WAITING = 10_000;

  private static final Call<String, Query.Portable> TAKE =
      new Call<>("take ticket", String.class, Query.Portable.class);
  private static final Call<String, Boolean> CANCEL =
      new Call<>("cancel ticket", String.class, Boolean.class);

  private final Origins origins;
  private final Supplier<Session> sessions;
  private final Cache<ByteString, Entry> waiting;
  private final Map<ByteString, Entry> running = new ConcurrentHashMap<>();

  record Entry(ResultSource rows, Schema schema, Cancellation cancellation) {
    Entry(ResultSource rows) {
      this(rows, WireSchemas.ofResult(rows.fields()), new Cancellation());
    }
  }

  Tickets(Origins origins, Supplier<Session> sessions, Ticker clock) {
    this.origins = origins;
    this.sessions = sessions;
    this.waiting =
        CacheBuilder.newBuilder()
            .maximumSize(MAX_WAITING)
            .expireAfterWrite(LIFE)
            .ticker(clock)
            .build();
    origins.answer(TAKE, id -> handOver(ByteString.copyFromUtf8(id)));
    origins.answer(CANCEL, id -> cancelHere(ByteString.copyFromUtf8(id)));
  }

  ByteString issue(Entry entry) {
    ByteString id = ByteString.copyFromUtf8(origins.newId());
    waiting.put(id, entry);
    return id;
  }

  /// The caller must [#finish] the ticket.
  Entry claim(ByteString id) {
    String text = id.toStringUtf8();
    if (origins.isForeign(text)) {
      waiting.put(id, new Entry(sessions.get().adopt(origins.ask(text, TAKE, text))));
    }
    return claimHere(id);
  }

  void finish(ByteString id) {
    running.remove(id);
  }

  /// False if the query has already ended.
  boolean cancel(ByteString id) {
    return cancelHere(id) || origins.askAll(CANCEL, id.toStringUtf8());
  }

  private boolean cancelHere(ByteString id) {
    Entry entry = find(id);
    if (entry != null) {
      entry.cancellation().cancel();
    }
    return entry != null;
  }

  void sweep() {
    waiting.cleanUp();
  }

  private Query.Portable handOver(ByteString id) {
    Entry entry = claimHere(id);
    finish(id);
    entry.cancellation.check();
    return ((Query) entry.rows).portable();
  }

  private synchronized Entry claimHere(ByteString id) {
    Entry entry = waiting.asMap().remove(id);
    if (entry == null) {
      throw new SheafException(
          ErrorCode.NOT_FOUND, "The ticket has been used or has expired; run the query again");
    }
    running.put(id, entry);
    return entry;
  }

  private synchronized @Nullable Entry find(ByteString id) {
    return running.getOrDefault(id, waiting.getIfPresent(id));
  }
}
