package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.store.segment.SegmentInfo;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/// All of a node's mutable state, as one immutable value. Versions share what did not change, so an
/// entry costs what it touches.
///
/// @param index the log entry that made this version
/// @param time the latest that any entry so far was proposed at
/// @param nextId the next id of anything that has one; none is ever reused
/// @param databases by [Names#key]
/// @param tables by id, including dropped ones, and those that an open write has yet to publish
/// @param dropped the databases and tables that can still be recovered, by id
/// @param histories by the ids of the tables that keep one
/// @param writes those that may still commit, by id
/// @param freed files that wait for deletion, by the index of the entry that freed them
/// @param bufferedBytes the memory that all unflushed rows take
/// @param coverages by the ids of the tables that hold the rows of materialized views
public record Catalog(
    long index,
    Instant time,
    long nextId,
    PSortedMap<String, Database> databases,
    PMap<Long, TableState> tables,
    PSortedMap<Long, Dropped> dropped,
    PMap<Long, TableHistory> histories,
    PMap<Long, OpenWrite> writes,
    PSortedMap<Long, FreedFiles> freed,
    Labels labels,
    RecentOutcomes outcomes,
    long bufferedBytes,
    Cluster cluster,
    Access access,
    PMap<Long, Coverage> coverages) {
  public static final String MAIN_DATABASE = CatalogView.MAIN_DATABASE;

  /// The catalog of a new node.
  public static final Catalog INITIAL =
      new Catalog(
          -1,
          Instant.EPOCH,
          2,
          TreePMap.singleton(MAIN_DATABASE, Database.empty(1, MAIN_DATABASE)),
          HashTreePMap.empty(),
          TreePMap.empty(),
          HashTreePMap.empty(),
          HashTreePMap.empty(),
          TreePMap.empty(),
          Labels.NONE,
          RecentOutcomes.NONE,
          0,
          Cluster.NONE,
          Access.INITIAL,
          HashTreePMap.empty());

  /// The version after an entry. This is deterministic and never fails: an entry that does not fit
  /// is refused, and one whose id is among the recent outcomes changes nothing.
  public Catalog apply(long entryIndex, Proposal proposal) {
    return Transition.apply(this, entryIndex, proposal);
  }

  /// Whether an [Entry.Expire] would find anything to do.
  public boolean hasExpired(Instant now) {
    return new Expiry(new CatalogDraft(this, now)).run();
  }

  /// Those of a user who may have been dropped, and then has none.
  public Rights rightsOf(long userId) {
    return UserRights.of(this, userId);
  }

  /// Those of a session, unless its user has been dropped or has got a newer password since. A
  /// version from before the user was created gives none.
  public Rights rightsOf(Login login) {
    Account user = access.accounts().get(login.userId());
    if (user == null ? login.userId() < nextId : user.passwordStamp() > login.passwordStamp()) {
      throw new SheafException(
          ErrorCode.UNAUTHENTICATED,
          "User %s has been dropped, or has a new password; connect again".formatted(login.name()));
    }
    return rightsOf(login.userId());
  }

  /// A copy for descriptions, with only what the user may know of.
  public Catalog visibleWith(Rights rights) {
    return rights.isAdmin() ? this : new Sight(this, rights).visible();
  }

  public Optional<Database> database(String name) {
    return Optional.ofNullable(databases.get(Names.key(name)));
  }

  public Optional<TableState> tableState(long id) {
    return Optional.ofNullable(tables.get(id));
  }

  /// Those that have a name, by database and then by name.
  public Stream<TableState> namedTables() {
    return databases.values().stream().flatMap(this::tablesOf);
  }

  /// Those that hold the rows of materialized views.
  public Stream<TableState> storageTables() {
    return coverages.keySet().stream().map(id -> requireNonNull(tables.get(id)));
  }

  public Stream<TableState> tablesOf(Database database) {
    return database.tableIds().values().stream().map(id -> requireNonNull(tables.get(id)));
  }

  public List<String> databaseNames() {
    return databases.values().stream().map(Database::name).toList();
  }

  /// In order, or none if there is no such database.
  public List<String> tableNames(String database) {
    return database(database).stream()
        .flatMap(this::tablesOf)
        .map(state -> state.definition().name())
        .toList();
  }

  public Optional<Table> table(String database, String name) {
    return database(database)
        .map(found -> found.tableIds().get(Names.key(name)))
        .flatMap(this::tableState)
        .map(TableState::table);
  }

  public List<String> viewNames(String database) {
    return database(database).stream()
        .flatMap(found -> found.views().values().stream())
        .map(View::name)
        .toList();
  }

  public Optional<View> view(String database, String name) {
    return database(database).map(found -> found.views().get(Names.key(name)));
  }

  /// Whether a write with this label has committed to the table.
  ///
  /// @throws SheafException if one has committed to another table of its database
  public boolean hasCommitted(String label, Table table) {
    try {
      return labels.has(database(table.database()).map(Database::id).orElse(0L), label, table.id());
    } catch (Refusal refusal) {
      throw refusal.toFailure();
    }
  }

  /// The replaced rowsets whose files are still there, for a reader or for the table's history.
  public Stream<StaleRowset> staleRowsets(long tableId) {
    Stream<StaleRowset> kept =
        Stream.ofNullable(histories.get(tableId)).flatMap(TableHistory::stale);
    return Stream.concat(freed.values().stream().flatMap(files -> files.rowsets().stream()), kept)
        .filter(rowset -> rowset.tableId() == tableId);
  }

  /// Every file that any table, present, dropped or past, still needs.
  public Stream<SegmentInfo> segments() {
    return Stream.concat(
        tables.values().stream().flatMap(TableState::segments),
        histories.values().stream().flatMap(TableHistory::segments));
  }
}
