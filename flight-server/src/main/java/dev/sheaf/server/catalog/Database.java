package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.View;
import java.util.List;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/// A database, the names of its tables, and its views. No name is both a table's and a view's.
///
/// @param tableIds by the [Names#key] of each table's name
/// @param views likewise
public record Database(
    long id,
    String name,
    PSortedMap<String, Long> tableIds,
    PSortedMap<String, View> views,
    Grants grants,
    Quota quota) {

  static Database empty(long id, String name) {
    return new Database(id, name, TreePMap.empty(), TreePMap.empty(), Grants.NONE, Quota.NONE);
  }

  boolean hasTable(String table) {
    return tableIds.containsKey(Names.key(table));
  }

  /// The views that are written in the same commits as a table.
  public List<View> followersOf(String table) {
    return views.values().stream().filter(view -> view.follows(table)).toList();
  }

  boolean hasView(String view) {
    return views.containsKey(Names.key(view));
  }

  Database with(String table, long tableId) {
    return new Database(id, name, tableIds.plus(Names.key(table), tableId), views, grants, quota);
  }

  Database with(View view) {
    return new Database(
        id, name, tableIds, views.plus(Names.key(view.name()), view), grants, quota);
  }

  /// The rights on it go too.
  Database without(String tableOrView) {
    String key = Names.key(tableOrView);
    return new Database(
        id, name, tableIds.minus(key), views.minus(key), grants.without(key), quota);
  }

  boolean has(String tableOrView) {
    return hasTable(tableOrView) || hasView(tableOrView);
  }

  Database with(Grants others) {
    return new Database(id, name, tableIds, views, others, quota);
  }

  Database with(Quota other) {
    return new Database(id, name, tableIds, views, grants, other);
  }

  /// For a name that is about to be given. One that is in use keeps the owners that it has.
  Database withOwner(long userId, String tableOrView) {
    return has(tableOrView) ? this : with(grants.withOwner(userId, tableOrView));
  }
}
