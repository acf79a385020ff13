package dev.sheaf.server.flight;

import com.google.common.base.Ticker;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.statement.PinnedQuery;
import dev.sheaf.server.statement.Query;
import dev.sheaf.server.statement.ResultSource;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Results that a client has asked for in several endpoints. Their tickets are good any number of
/// times, on any logged-in connection, and always give the rows of one snapshot.
final class SplitResults implements AutoCloseable {
  /// The header by which a client asks for one.
  static final String HEADER = "max_endpoints";

  /// A task may start long after the one before it has ended.
  static final Duration IDLE_LIMIT = Duration.ofHours(1);

  private static final int MOST_ENDPOINTS = 10_000;
  private static final int MOST_RESULTS = 10_000;
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 4;
  private static final Pattern HANDLE = Pattern.compile("piece (\\d{1,4}) of (\\S+)");

  private final Leases<PinnedQuery> queries;

  /// @param handles one for each endpoint
  record Issued(List<ByteString> handles, long estimatedRows) {}

  SplitResults(Ticker clock) {
    this.queries =
        new Leases<>(
            clock,
            IDLE_LIMIT,
            MOST_BYTES,
            "The result's snapshot was released, has expired or made way for newer ones; run the query again");
  }

  /// @param most the value of the [#HEADER]
  Issued issue(Query query, String most) {
    Integer count = Ints.tryParse(most);
    if (count == null || count < 1 || count > MOST_ENDPOINTS) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "%s takes a number from 1 to %d, not '%s'".formatted(HEADER, MOST_ENDPOINTS, most));
    }
    PinnedQuery pinned = query.pin(count);
    String id =
        queries.add(
            pinned,
            pinned::close,
            Math.clamp(pinned.heldBytes(), MOST_BYTES / MOST_RESULTS, MOST_BYTES));
    return new Issued(
        IntStream.range(0, pinned.pieceCount())
            .mapToObj(piece -> ByteString.copyFromUtf8("piece " + piece + " of " + id))
            .toList(),
        pinned.estimatedRows());
  }

  static boolean isHandle(ByteString handle) {
    return HANDLE.matcher(handle.toStringUtf8()).matches();
  }

  /// The caller must [#finish] it.
  ResultSource claim(ByteString handle) {
    MatchResult parts = parse(handle);
    PinnedQuery query = queries.acquire(parts.group(2));
    int piece = Integer.parseInt(parts.group(1));
    if (piece >= query.pieceCount()) {
      finish(handle);
      throw new SheafException(ErrorCode.NOT_FOUND, "The result has no such endpoint");
    }
    return query.piece(piece);
  }

  void finish(ByteString handle) {
    queries.release(parse(handle).group(2));
  }

  /// Releases the whole result. False if that had been done.
  boolean cancel(ByteString handle) {
    return queries.end(parse(handle).group(2));
  }

  void sweep() {
    queries.sweep();
  }

  @Override
  public void close() {
    queries.close();
  }

  private static MatchResult parse(ByteString handle) {
    return HANDLE.matcher(handle.toStringUtf8()).results().findFirst().orElseThrow();
  }
}
