package dev.sheaf.planner.catalog;

import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/// A table of an [ExternalCatalog], which can spare a query some of its rows. A filter names a
/// column by its position in [#fields].
public interface SourceTable extends ExternalTable {
  long NO_LIMIT = Long.MAX_VALUE;

  /// What a scan needs.
  ///
  /// @param filters the rows that fail one may be left out, and must be if the table [#enforces] it
  /// @param runtimeFilters likewise; they are settled once the source is asked for its parallelism
  /// @param limit no more rows than this will be read
  record Demand(
      List<Integer> columns,
      List<ColumnFilter> filters,
      List<RuntimeFilter> runtimeFilters,
      long limit,
      Set<PruningStep> steps,
      boolean usesCache) {}

  /// Starts reading. The planner never calls this.
  Source open(Demand demand, Workspace workspace, Profile profile);

  /// Lines for EXPLAIN, on what the filters spare.
  List<String> explain(List<Integer> columns, List<ColumnFilter> filters, long limit);

  default boolean enforces(ColumnFilter filter) {
    return false;
  }

  /// The same number, on any node, for as long as it has the same columns and rows. Empty if the
  /// source does not tell when those change.
  default OptionalLong snapshot() {
    return OptionalLong.empty();
  }

  default Optional<ColumnStatistics> statistics(int column) {
    return Optional.empty();
  }

  @Override
  default Source open(List<Integer> columns, Workspace workspace) {
    return open(
        new Demand(columns, List.of(), List.of(), NO_LIMIT, Set.of(), false),
        workspace,
        new Profile());
  }

  /// How many of its rows any node of a cluster could read.
  default long sharedRows() {
    return 0;
  }

  /// What one node is to read of it. The first is this one, and the others' shares can be sent.
  ///
  /// @param filters rows that fail them need be in no share
  default SourceTable shareOf(int node, int nodes, List<ColumnFilter> filters) {
    throw new IllegalStateException(description() + " has no shared rows");
  }
}
