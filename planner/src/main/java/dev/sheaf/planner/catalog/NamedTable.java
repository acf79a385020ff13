package dev.sheaf.planner.catalog;

import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/// The present rows of an external table, with the name that found them.
///
/// @param isSpread whether each of a plan's nodes reads a share of it
public record NamedTable(Securable name, SourceTable table, boolean isSpread)
    implements SourceTable {
  public NamedTable(Securable name, SourceTable table) {
    this(name, table, false);
  }

  @Override
  public List<Field> fields() {
    return table.fields();
  }

  @Override
  public String description() {
    return table.description();
  }

  @Override
  public long rows() {
    return table.rows();
  }

  @Override
  public Source open(Demand demand, Workspace workspace, Profile profile) {
    return table.open(demand, workspace, profile);
  }

  @Override
  public List<String> explain(List<Integer> columns, List<ColumnFilter> filters, long limit) {
    return table.explain(columns, filters, limit);
  }

  @Override
  public boolean enforces(ColumnFilter filter) {
    return table.enforces(filter);
  }

  @Override
  public OptionalLong snapshot() {
    return table.snapshot();
  }

  @Override
  public Optional<ColumnStatistics> statistics(int column) {
    return table.statistics(column);
  }
}
