package dev.sheaf.server.catalog;

import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.View;
import java.util.List;

/// Gives materialized views their storage, and keeps count of what that holds.
record ViewChanges(CatalogDraft catalog, NameChanges names) {
  void store(Entry.StoreView entry) throws Refusal {
    View view = entry.view();
    Database database = names.database(view.database());
    if (!view.equals(database.views().get(Names.key(view.name())))) {
      throw Refusal.conflict("View " + view.qualifiedName() + " changed meanwhile");
    }
    catalog.purgeStorageOf(view);
    long id = names.stage(new Entry.NewTable(view.database(), entry.storage(), List.of())).id();
    catalog.coverages = catalog.coverages.plus(id, Coverage.none(entry.driverId()));
    Materialization.Storage storage =
        new Materialization.Storage(id, entry.driverId(), entry.fingerprint());
    catalog.put(
        database.with(
            view.withQuery(view.sql(), entry.columns()).with(view.stored().with(storage))));
  }

  Coverage of(long storageId) throws Refusal {
    Coverage coverage = catalog.coverages.get(storageId);
    if (coverage == null) {
      throw Refusal.conflict("The view was dropped or built anew meanwhile");
    }
    return coverage;
  }

  void put(long storageId, Coverage coverage) {
    catalog.coverages = catalog.coverages.plus(storageId, coverage);
  }
}
