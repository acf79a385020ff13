package dev.sheaf.server.information;

import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.history.LoadRecord;
import java.util.UUID;
import java.util.stream.Stream;

/// What the tables of `information_schema` describe.
///
/// @param catalog with only what `rights` let the user know of
/// @param whole the same version with everything, from which the state of a view is worked out
public record Surroundings(
    Catalog catalog, Rights rights, Settings settings, NodeFacts facts, Catalog whole) {
  UUID node() {
    return facts.node();
  }

  NodeStates nodes() {
    return facts.nodes();
  }

  /// The user's own, or everybody's.
  Stream<LoadRecord> loads() {
    return facts.loads().all().stream().filter(load -> rights.oversees(load.userId()));
  }

  Stream<TableState> tables() {
    return catalog.namedTables();
  }

  /// Those whose rows the user may know of.
  Stream<TableState> readableTables() {
    return tables().filter(table -> !table.isOutline());
  }

  Stream<View> views() {
    return catalog.databases().values().stream()
        .flatMap(database -> database.views().values().stream());
  }
}
