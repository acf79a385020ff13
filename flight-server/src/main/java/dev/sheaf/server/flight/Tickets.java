package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.Secrets;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.ResultSource;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Queries between the call that planned them and the end of the call that runs them. A ticket is
/// good once, on any logged-in connection.
final class Tickets {
  static final Duration LIFE = Duration.ofMinutes(10);

  private static final int MAX_WAITING = 10_000;

  private final Cache<ByteString, Entry> waiting;
  private final Map<ByteString, Entry> running = new ConcurrentHashMap<>();

  record Entry(ResultSource rows, Schema schema, Cancellation cancellation) {
    Entry(ResultSource rows) {
      this(rows, WireSchemas.ofResult(rows.fields()), new Cancellation());
    }
  }

  Tickets(Ticker clock) {
    this.waiting =
        CacheBuilder.newBuilder()
            .maximumSize(MAX_WAITING)
            .expireAfterWrite(LIFE)
            .ticker(clock)
            .build();
  }

  ByteString issue(Entry entry) {
    ByteString id = ByteString.copyFrom(Secrets.randomBytes());
    waiting.put(id, entry);
    return id;
  }

  /// The caller must [#finish] the ticket.
  synchronized Entry claim(ByteString id) {
    Entry entry = waiting.asMap().remove(id);
    if (entry == null) {
      throw new SheafException(
          ErrorCode.NOT_FOUND, "The ticket has been used or has expired; run the query again");
    }
    running.put(id, entry);
    return entry;
  }

  void finish(ByteString id) {
    running.remove(id);
  }

  /// False if the query has already ended.
  boolean cancel(ByteString id) {
    Entry entry = find(id);
    if (entry != null) {
      entry.cancellation().cancel();
    }
    return entry != null;
  }

  void sweep() {
    waiting.cleanUp();
  }

  private synchronized @Nullable Entry find(ByteString id) {
    return running.getOrDefault(id, waiting.getIfPresent(id));
  }
}
