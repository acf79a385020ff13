package dev.sheaf.server.view;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.view.StandIns;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Database;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/// Binds each materialized view once for as long as the definitions that it rests on stand, so that
/// neither a query nor a write pays for that.
public final class ViewIndex {
  private final String version;

  /// By the identity of [Catalog#databases], which every change of a definition replaces.
  private final Cache<Object, Views> known = CacheBuilder.newBuilder().weakKeys().build();

  private Views latest = new Views(-1, ImmutableMap.of(), ImmutableListMultimap.of());

  private record Views(
      long accessRevision,
      ImmutableMap<List<String>, BoundView> byName,
      ImmutableListMultimap<Long, StoredView> byTable) {}

  /// @param version what `version()` returns
  public ViewIndex(String version) {
    this.version = version;
  }

  /// In the order of their names.
  public Collection<BoundView> all(Catalog catalog) {
    return of(catalog).byName.values();
  }

  public Optional<BoundView> find(Catalog catalog, String database, String name) {
    return Optional.ofNullable(of(catalog).byName.get(keyOf(database, name)));
  }

  public List<StoredView> reading(Catalog catalog, long tableId) {
    return catalog.coverages().isEmpty() ? List.of() : of(catalog).byTable.get(tableId);
  }

  private Views of(Catalog catalog) {
    Views views = known.getIfPresent(catalog.databases());
    return views != null && views.accessRevision == catalog.access().revision()
        ? views
        : bind(catalog);
  }

  private synchronized Views bind(Catalog catalog) {
    long revision = catalog.access().revision();
    ImmutableMap.Builder<List<String>, BoundView> byName = ImmutableMap.builder();
    ImmutableListMultimap.Builder<Long, StoredView> byTable = ImmutableListMultimap.builder();
    for (Database database : catalog.databases().values()) {
      for (View view : Iterables.filter(database.views().values(), View::isMaterialized)) {
        List<String> key = keyOf(view.database(), view.name());
        BoundView old = latest.accessRevision == revision ? latest.byName.get(key) : null;
        BoundView bound =
            old != null && old.holdsFor(view, catalog)
                ? old
                : new BoundView(view, catalog, version);
        byName.put(key, bound);
        bound
            .stored()
            .ifPresent(
                stored -> {
                  stored.shape().tables().forEach(table -> byTable.put(table.id(), stored));
                  stored
                      .shape()
                      .sources()
                      .forEach(source -> byTable.put(StandIns.idOf(source.name()), stored));
                });
      }
    }
    latest = new Views(revision, byName.buildOrThrow(), byTable.build());
    known.put(catalog.databases(), latest);
    return latest;
  }

  private static List<String> keyOf(String database, String name) {
    return List.of(Names.key(database), Names.key(name));
  }
}
