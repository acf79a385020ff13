package dev.sheaf.server.history;

import com.google.common.base.Ascii;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EvictingQueue;
import com.google.common.primitives.Longs;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.server.access.Shelf;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Neighbours;
import dev.sheaf.server.query.QueryProfile;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The latest statements of all nodes, each of which keeps its own in memory. Those that have a
/// profile are also kept apart, so that a slow one outlasts any number of quick ones.
public final class QueryHistory {
  private static final int RECENT = 1000;
  private static final long PROFILE_BYTES = 16 << 20;
  private static final int SESSIONS = 20_000;
  private static final Call<Asker, Listed> LIST =
      new Call<>("list queries", Asker.class, Listed.class);
  private static final Call<Long, Found> FIND = new Call<>("find profile", Long.class, Found.class);

  private final Neighbours neighbours;
  private final Queue<QueryRecord> recent = EvictingQueue.create(RECENT);
  private final Shelf<KeptProfile> profiles =
      new Shelf<>(Ticker.systemTicker(), Duration.ofDays(7), PROFILE_BYTES, _ -> {});
  private final Cache<Long, Long> lastBySession =
      CacheBuilder.newBuilder().maximumSize(SESSIONS).build();

  private record Asker(long userId, boolean isAdmin) {}

  private record Listed(List<QueryRecord> queries) {}

  private record Found(@Nullable KeptProfile kept) {}

  public QueryHistory(Neighbours neighbours) {
    this.neighbours = neighbours;
    neighbours.answer(LIST, asker -> new Listed(own(asker)));
    neighbours.answer(FIND, id -> new Found(profiles.get(id.toString())));
  }

  /// Keeps a statement that has ended.
  ///
  /// @param profile null unless the query [QueryRecord#hasProfile]
  public void add(long sessionId, QueryRecord query, @Nullable QueryProfile profile) {
    lastBySession.put(sessionId, query.id());
    if (profile != null) {
      profiles.put(
          Long.toString(query.id()),
          query.userId(),
          new KeptProfile(query, profile),
          profile.bytes() + 2L * query.text().length());
    }
    synchronized (recent) {
      recent.add(query);
    }
  }

  /// The id of a session's latest statement on this node, or empty.
  public String lastOf(long sessionId) {
    return Objects.toString(lastBySession.getIfPresent(sessionId), "");
  }

  /// Those that the user oversees, the latest first.
  public List<QueryRecord> seenWith(Rights rights) {
    Asker asker = new Asker(rights.userId(), rights.isAdmin());
    return Stream.concat(
            own(asker).stream(),
            neighbours.askAll(LIST, asker).stream().flatMap(each -> each.queries.stream()))
        .sorted(
            Comparator.comparingLong(QueryRecord::startMillis)
                .thenComparingLong(QueryRecord::id)
                .reversed())
        .toList();
  }

  public KeptProfile find(String id, Rights rights) {
    KeptProfile kept =
        Optional.ofNullable(profiles.get(id))
            .or(() -> Optional.ofNullable(Longs.tryParse(id)).flatMap(this::findElsewhere))
            .filter(found -> rights.oversees(found.query().userId()))
            .orElseThrow(
                () ->
                    new SheafException(
                        ErrorCode.NOT_FOUND,
                        "No profile is kept of the query '%s'; SET enable_profile = true, and run it again"
                            .formatted(Ascii.truncate(id, 40, "..."))));
    if (!kept.query().showsProfileTo(rights)) {
      throw new SheafException(
          ErrorCode.PERMISSION_DENIED,
          "A profile needs SELECT on the whole of each table, and ALTER on each view that was read");
    }
    return kept;
  }

  private Optional<KeptProfile> findElsewhere(long id) {
    return neighbours.askAll(FIND, id).stream()
        .flatMap(found -> Stream.ofNullable(found.kept))
        .findAny();
  }

  private List<QueryRecord> own(Asker asker) {
    Map<Long, QueryRecord> byId = new HashMap<>();
    synchronized (recent) {
      recent.forEach(query -> byId.put(query.id(), query.withoutProfile()));
    }
    profiles.values().forEach(kept -> byId.put(kept.query().id(), kept.query()));
    return byId.values().stream()
        .filter(query -> asker.isAdmin || query.userId() == asker.userId)
        .toList();
  }
}
