package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/// Something in the recycle bin.
public sealed interface Dropped {
  /// For so long, what was dropped can be recovered.
  Duration LIFE = Duration.ofDays(1);

  Instant time();

  record OfDatabase(Database database, Instant time) implements Dropped {}

  /// The rights on it come back with it, and so do its synchronous views, to be built again.
  record OfTable(
      long databaseId, long tableId, Instant time, List<Grants.Grant> grants, List<View> followers)
      implements Dropped {}
}
