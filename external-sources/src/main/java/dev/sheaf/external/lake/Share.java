package dev.sheaf.external.lake;

import com.google.common.collect.Lists;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Some files of a snapshot, in a form that can be sent to another node. That node reads no
/// metadata, so all read the same snapshot.
public record Share(
    CatalogDefinition catalog, String description, List<TableColumn> columns, List<File> files)
    implements SourceTable {
  /// @param constants by the name of their column
  record File(String location, long rows, boolean isOrc, Map<String, Value> constants)
      implements DataFile {
    static File of(DataFile file, List<TableColumn> columns) {
      Map<String, Value> constants = new HashMap<>();
      columns.stream()
          .filter(column -> column.unsupported().isEmpty())
          .forEach(
              column ->
                  file.constant(column)
                      .ifPresent(value -> constants.put(column.field().name(), value)));
      return new File(file.location(), file.rows(), file.isOrc(), constants);
    }

    @Override
    public Optional<Value> constant(TableColumn column) {
      return Optional.ofNullable(constants.get(column.field().name()));
    }
  }

  public SourceTable in(Lake lake) {
    return new LakeTable(description, columns, List.copyOf(files), lake);
  }

  @Override
  public List<Field> fields() {
    return Lists.transform(columns, TableColumn::field);
  }

  @Override
  public long rows() {
    return files.stream().mapToLong(File::rows).sum();
  }

  @Override
  public Source open(Demand demand, Workspace workspace, Profile profile) {
    throw new IllegalStateException("A share is read in a lake");
  }

  @Override
  public List<String> explain(List<Integer> read, List<ColumnFilter> filters, long limit) {
    return List.of();
  }
}
