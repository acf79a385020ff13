package dev.sheaf.planner.estimate;

import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableStatistics;
import java.util.Optional;

/// Where the optimizer learns what the tables hold.
public interface Statistics {
  Optional<TableStatistics> of(Table table);
}
