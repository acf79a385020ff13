package dev.sheaf.exec.scan;

import dev.sheaf.exec.domain.Domain;
import java.util.List;
import java.util.Set;

/// What a scan is to produce. Columns are named by an id that is the source's own: a table's column
/// id, or a position in a file's schema.
///
/// @param filters the scan returns exactly the rows that lie in every one of these domains
/// @param runtimeFilters the scan may also drop rows that lie outside these
public record ScanRequest(
    List<ScanOutput> outputs,
    List<ColumnFilter> filters,
    List<RuntimeFilter> runtimeFilters,
    Set<PruningStep> enabledSteps) {

  /// Whether one output row may stand for many stored rows, as [ScanOutput.Role] describes.
  public boolean isSummary() {
    return !outputs.isEmpty()
        && outputs.stream().noneMatch(output -> output.role() == ScanOutput.Role.VALUES);
  }

  /// What the filters let through of a column.
  public Domain domainOf(int columnId) {
    Domain domain = Domain.ALL;
    for (ColumnFilter filter : filters) {
      if (filter.columnId() == columnId) {
        domain = domain.isAll() ? filter.domain() : domain.intersect(filter.domain());
      }
    }
    return domain;
  }
}
