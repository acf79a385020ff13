package dev.sheaf.planner.catalog;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Databases that another system keeps. A call may wait for that system, for a bounded time. Names
/// are as it spells them.
public interface ExternalCatalog extends AutoCloseable {
  List<String> databaseNames();

  /// None if there is no such database.
  List<String> tableNames(String database);

  /// The table as one moment had it, however long it is kept.
  Optional<SourceTable> table(String database, String name, Moment moment);

  @Override
  default void close() {}

  sealed interface Moment {
    Moment PRESENT = new Present();
  }

  record Present() implements Moment {}

  record AtTime(Instant time) implements Moment {}

  /// By the number that its format gives it.
  record AtVersion(long version) implements Moment {}
}
