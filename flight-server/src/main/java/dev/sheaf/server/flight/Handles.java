package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.statement.Parameter;
import dev.sheaf.server.statement.PreparedStatement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/// A session's prepared statements. JDBC leaves many unclosed, so the longest unused make way.
final class Handles {
  static final int MAX_STATEMENTS = 1024;

  /// A statement counts as its length, within these bounds, so fewer long ones are kept.
  private static final int LEAST_WEIGHT = 8 << 10;

  private static final int TOTAL_WEIGHT = MAX_STATEMENTS * LEAST_WEIGHT;

  /// Another node has other statements for the same session, and must not mistake these for them.
  private final AtomicLong issued = new AtomicLong(ThreadLocalRandom.current().nextLong(1L << 62));

  private final Cache<ByteString, Handle> handles;

  /// @param parameters what has been bound for the next execution
  record Handle(
      PreparedStatement statement, AtomicReference<List<Parameter>> parameters, int weight) {}

  Handles(Ticker clock, Duration idleLimit) {
    this.handles =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .ticker(clock)
            .expireAfterAccess(idleLimit)
            .maximumWeight(TOTAL_WEIGHT)
            .weigher((ByteString _, Handle handle) -> handle.weight())
            .build();
  }

  /// As how many short statements they count.
  int load() {
    return handles.asMap().values().stream().mapToInt(Handle::weight).sum() / LEAST_WEIGHT;
  }

  ByteString add(PreparedStatement statement, int textLength) {
    ByteString id = ByteString.copyFromUtf8(Long.toString(issued.incrementAndGet()));
    int weight = Math.clamp(textLength, LEAST_WEIGHT, TOTAL_WEIGHT / 4);
    handles.put(id, new Handle(statement, new AtomicReference<>(List.of()), weight));
    return id;
  }

  Handle find(ByteString id) {
    Handle handle = handles.getIfPresent(id);
    if (handle == null) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "The prepared statement was closed, has expired or made way for newer ones; prepare it again");
    }
    return handle;
  }

  void close(ByteString id) {
    handles.invalidate(id);
  }
}
