package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.exchange.PlanWire;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.statement.PinnedQuery;
import dev.sheaf.server.statement.Query;
import dev.sheaf.server.statement.ResultSource;
import dev.sheaf.server.statement.Session;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Results that a client has asked for in several endpoints. Their tickets are good any number of
/// times, on any connection of their user to any node, and always give the rows of one snapshot.
final class SplitResults implements AutoCloseable {
  /// The header by which a client asks for one.
  static final String HEADER = "max_endpoints";

  /// A task may start long after the one before it has ended.
  static final Duration IDLE_LIMIT = Duration.ofHours(1);

  private static final int MOST_ENDPOINTS = 10_000;
  private static final int MOST_RESULTS = 10_000;
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 4;
  private static final Pattern HANDLE = Pattern.compile("piece (\\d{1,4}) of (\\S+)");

  private static final Call<Owned, PinnedQuery.Portable> FETCH =
      new Call<>("fetch piece", Owned.class, PinnedQuery.Portable.class, PlanWire.WIRE);
  private static final Call<Owned, Boolean> RELEASE =
      new Call<>("release result", Owned.class, Boolean.class);

  private final Origins origins;
  private final Leases<PinnedQuery> queries;

  record Issued(List<Endpoint> endpoints, long estimatedRows) {}

  /// @param home the address of a node that holds its rows, or null to leave it to the caller's own
  record Endpoint(String handle, @Nullable String home) {}

  SplitResults(Origins origins, Ticker clock) {
    this.origins = origins;
    this.queries =
        new Leases<>(
            clock,
            IDLE_LIMIT,
            MOST_BYTES,
            "The result's snapshot was released, has expired or made way for newer ones; run the query again");
    origins.answer(
        FETCH,
        handle -> {
          PinnedQuery query = acquire(handle);
          try {
            return query.portable(pieceOf(handle));
          } finally {
            finish(handle);
          }
        });
    origins.answer(RELEASE, queries::end);
  }

  /// @param most the value of the [#HEADER]
  Issued issue(Query query, String most, Session session) {
    Integer count = Ints.tryParse(most);
    if (count == null || count < 1 || count > MOST_ENDPOINTS) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "%s takes a number from 1 to %d, not '%s'".formatted(HEADER, MOST_ENDPOINTS, most));
    }
    PinnedQuery pinned = query.pin(count);
    String id =
        queries.add(
            new Owned(origins.newId(), session),
            pinned,
            pinned::close,
            Math.clamp(pinned.heldBytes(), MOST_BYTES / MOST_RESULTS, MOST_BYTES));
    return new Issued(
        IntStream.range(0, pinned.pieceCount())
            .mapToObj(
                piece ->
                    new Endpoint("piece " + piece + " of " + id, pinned.homeOf(piece).orElse(null)))
            .toList(),
        pinned.estimatedRows());
  }

  static boolean isHandle(Owned handle) {
    return HANDLE.matcher(handle.id()).matches();
  }

  /// The caller must [#finish] it.
  ResultSource claim(Owned handle, Session session) {
    return origins.isForeign(handle.id())
        ? session.adopt(origins.ask(handle.id(), FETCH, handle))
        : acquire(handle).piece(pieceOf(handle));
  }

  void finish(Owned handle) {
    queries.release(resultOf(handle).id());
  }

  /// Releases the whole result. False if that had been done.
  boolean cancel(Owned handle) {
    Owned result = resultOf(handle);
    return origins.isForeign(result.id())
        ? origins.ask(result.id(), RELEASE, result)
        : queries.end(result);
  }

  void sweep() {
    queries.sweep();
  }

  @Override
  public void close() {
    queries.close();
  }

  private PinnedQuery acquire(Owned handle) {
    PinnedQuery query = queries.acquire(resultOf(handle));
    if (pieceOf(handle) >= query.pieceCount()) {
      finish(handle);
      throw new SheafException(ErrorCode.NOT_FOUND, "The result has no such endpoint");
    }
    return query;
  }

  private static Owned resultOf(Owned handle) {
    return new Owned(parse(handle).group(2), handle.userId());
  }

  private static int pieceOf(Owned handle) {
    return Integer.parseInt(parse(handle).group(1));
  }

  private static MatchResult parse(Owned handle) {
    return HANDLE.matcher(handle.id()).results().findFirst().orElseThrow();
  }
}
