package dev.sheaf.server.catalog;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Gives databases, tables and views their names, and takes them away.
record NameChanges(CatalogDraft catalog) {
  void createDatabase(String name, long ownerId) throws Refusal {
    requireNoDatabase(name);
    catalog.put(Database.empty(catalog.takeIds(1), name).with(Grants.NONE.withOwner(ownerId, "")));
  }

  void dropDatabase(String name, boolean force) throws Refusal {
    List<Dropped.OfDatabase> earlier = droppedDatabases(name);
    if (force && !catalog.databases.containsKey(Names.key(name)) && !earlier.isEmpty()) {
      earlier.forEach(each -> catalog.purgeDatabase(each.database()));
      return;
    }
    Database database = database(name);
    catalog.databases = catalog.databases.minus(Names.key(name));
    if (force) {
      catalog.purgeDatabase(database);
    } else {
      catalog.dropped =
          catalog.dropped.plus(database.id(), new Dropped.OfDatabase(database, catalog.time));
    }
  }

  void recoverDatabase(String name) throws Refusal {
    requireNoDatabase(name);
    Database database = latest(droppedDatabases(name), "database " + name).database();
    catalog.dropped = catalog.dropped.minus(database.id());
    catalog.put(database);
  }

  /// Adds a table that no database names yet.
  TableState stage(Entry.NewTable table) throws Refusal {
    String database = database(table.database()).name();
    return catalog.change(
        TableState.empty(catalog.takeIds(1), database, table.definition()),
        new TableChange.AddPartitions(table.partitions()));
  }

  /// A table that is replaced cannot be recovered.
  void publish(TableState table, Database database, boolean replaces, long ownerId) throws Refusal {
    String name = table.definition().name();
    Long replaced = database.tableIds().get(Names.key(name));
    checkName(database, name, replaces, false);
    if (replaced != null) {
      catalog.purgeTable(replaced);
    }
    catalog.put(database.withOwner(ownerId, name).with(name, table.id()));
    catalog.startOrEndHistory(table);
  }

  void dropTable(Database database, String name, boolean force) throws Refusal {
    Long id = database.tableIds().get(Names.key(name));
    if (id == null) {
      List<Dropped.OfTable> earlier = force ? droppedTables(database, name) : List.of();
      if (earlier.isEmpty()) {
        throw missing(database, name, "Table");
      }
      earlier.forEach(each -> catalog.purgeTable(each.tableId()));
      return;
    }
    List<View> followers = database.followersOf(name);
    Database rest = database.without(name);
    for (View view : followers) {
      catalog.purgeStorageOf(view);
      rest = rest.without(view.name());
    }
    catalog.put(rest);
    if (force) {
      catalog.purgeTable(id);
    } else {
      catalog.dropped =
          catalog.dropped.plus(
              id,
              new Dropped.OfTable(
                  database.id(),
                  id,
                  catalog.time,
                  database.grants().on(name),
                  followers.stream().map(View::withoutStorage).toList()));
    }
  }

  void recoverTable(Database database, String name) throws Refusal {
    checkName(database, name, false, false);
    Dropped.OfTable table =
        latest(droppedTables(database, name), "table " + database.name() + "." + name);
    catalog.dropped = catalog.dropped.minus(table.tableId());
    Database next =
        database.with(name, table.tableId()).with(database.grants().plus(table.grants(), name));
    for (View view : table.followers()) {
      if (!next.has(view.name()) && catalog.access.accounts().containsKey(view.ownerId())) {
        next = next.withOwner(view.ownerId(), view.name()).with(view);
      }
    }
    catalog.put(next);
  }

  void rename(TableState table, String name) throws Refusal {
    Database home = catalog.homeOf(table);
    Database rest = home.without(table.definition().name());
    checkName(rest, name, false, false);
    catalog.put(
        rest.with(name, table.id())
            .with(rest.grants().plus(home.grants().on(table.definition().name()), name)));
    redefineAs(table, name);
  }

  void swap(TableState table, TableState other) throws Refusal {
    Database database = catalog.homeOf(table);
    if (table.id() == other.id() || catalog.homeOf(other).id() != database.id()) {
      throw new Refusal(ErrorCode.INVALID_STATEMENT, "A table swaps with another of its database");
    }
    String name = table.definition().name();
    String otherName = other.definition().name();
    catalog.put(database.with(name, other.id()).with(otherName, table.id()));
    redefineAs(table, otherName);
    redefineAs(other, name);
  }

  void putView(Entry.PutView put) throws Refusal {
    Database database = database(put.view().database());
    String name = put.view().name();
    if (!put.mayCreate() && !database.hasView(name)) {
      throw missing(database, name, "View");
    }
    checkName(database, name, false, put.mayReplace());
    View view = put.view().in(database.name());
    View old = database.views().get(Names.key(name));
    if (old != null && old.isMaterialized() != view.isMaterialized()) {
      throw new Refusal(
          ErrorCode.INVALID_STATEMENT,
          "View %s is %smaterialized; drop it first"
              .formatted(old.qualifiedName(), old.isMaterialized() ? "" : "not "));
    }
    if (view.isMaterialized()) {
      view =
          old == null
              ? view.withoutStorage()
              : view.with(view.stored().with(old.stored().storage()));
    }
    catalog.put(database.withOwner(view.ownerId(), name).with(view));
  }

  void dropView(Database database, String name) throws Refusal {
    if (!database.hasView(name)) {
      throw missing(database, name, "View");
    }
    catalog.purgeStorageOf(requireNonNull(database.views().get(Names.key(name))));
    catalog.put(database.without(name));
  }

  Database database(String name) throws Refusal {
    if (Names.same(name, CatalogView.INFORMATION_SCHEMA)) {
      throw new Refusal(ErrorCode.INVALID_STATEMENT, "information_schema is read-only");
    }
    return Optional.ofNullable(catalog.databases.get(Names.key(name)))
        .orElseThrow(
            () -> new Refusal(ErrorCode.NOT_FOUND, "Database " + name + " does not exist"));
  }

  static void checkName(Database database, String name, boolean replacesTable, boolean replacesView)
      throws Refusal {
    boolean isTable = database.hasTable(name);
    if (isTable ? !replacesTable : database.hasView(name) && !replacesView) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "%s %s.%s already exists".formatted(isTable ? "Table" : "View", database.name(), name));
    }
  }

  private void redefineAs(TableState table, String name) throws Refusal {
    TableDefinition renamed = table.definition().with(draft -> draft.name = name);
    catalog.change(table, new TableChange.Redefine(table.epochs().definition(), renamed));
  }

  private void requireNoDatabase(String name) throws Refusal {
    if (catalog.databases.containsKey(Names.key(name))
        || Names.same(name, CatalogView.INFORMATION_SCHEMA)) {
      throw new Refusal(ErrorCode.ALREADY_EXISTS, "Database " + name + " already exists");
    }
  }

  private List<Dropped.OfDatabase> droppedDatabases(String name) {
    return inBin(Dropped.OfDatabase.class)
        .filter(each -> Names.same(each.database().name(), name))
        .toList();
  }

  private List<Dropped.OfTable> droppedTables(Database database, String name) {
    return inBin(Dropped.OfTable.class)
        .filter(each -> each.databaseId() == database.id())
        .filter(
            each ->
                Names.same(requireNonNull(catalog.find(each.tableId())).definition().name(), name))
        .toList();
  }

  /// Oldest first.
  private <T extends Dropped> Stream<T> inBin(Class<T> kind) {
    return catalog.dropped.values().stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .sorted(Comparator.comparing(Dropped::time));
  }

  private static <T> T latest(List<T> dropped, String what) throws Refusal {
    if (dropped.isEmpty()) {
      throw Refusal.notInBin(what);
    }
    return dropped.getLast();
  }

  /// IF EXISTS does not forgive taking a table for a view, or the reverse.
  private static Refusal missing(Database database, String name, String wanted) {
    String whole = database.name() + "." + name;
    if (database.has(name)) {
      String kinds = database.hasTable(name) ? "a table, not a view" : "a view, not a table";
      return new Refusal(ErrorCode.INVALID_STATEMENT, whole + " is " + kinds);
    }
    return new Refusal(ErrorCode.NOT_FOUND, wanted + " " + whole + " does not exist");
  }
}
