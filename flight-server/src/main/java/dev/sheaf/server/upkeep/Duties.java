package dev.sheaf.server.upkeep;

import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;

/// Which background work falls to this node. Two nodes that both take a duty waste only effort.
public interface Duties {
  Duties ALL = new Duties() {};

  /// For what is done once for all tables.
  default boolean leads() {
    return true;
  }

  default boolean flushes(TableState table) {
    return true;
  }

  default boolean compacts(TableState table, TabletId tablet) {
    return true;
  }
}
