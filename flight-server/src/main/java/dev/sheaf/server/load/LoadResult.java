package dev.sheaf.server.load;

import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.routing.Tablet;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.statistics.RowSummary;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;

/// What a load leaves to be committed: all buffered rows, or all segments that have been synced
/// with their folder. It is valid until the statement's memory scope closes.
public record LoadResult(List<NewPart> parts, RowSummary summary) {
  /// Rows for one tablet.
  ///
  /// @param order see [Arrival#order]; only for a table with a key
  public record NewPart(Tablet tablet, Part part, Function<Workspace, IntToLongFunction> order) {}
}
