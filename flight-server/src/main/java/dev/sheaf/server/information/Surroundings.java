package dev.sheaf.server.information;

import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.history.LoadHistory;
import java.util.UUID;
import java.util.stream.Stream;

/// What the tables of `information_schema` describe.
public record Surroundings(
    Catalog catalog, Settings settings, UUID node, NodeStates nodes, LoadHistory loads) {

  Stream<TableState> tables() {
    return catalog.namedTables();
  }

  Stream<View> views() {
    return catalog.databases().values().stream()
        .flatMap(database -> database.views().values().stream());
  }
}
