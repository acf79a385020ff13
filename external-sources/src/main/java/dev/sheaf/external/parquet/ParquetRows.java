package dev.sheaf.external.parquet;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.FileRows;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.PartReading;
import dev.sheaf.external.file.SharedColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.RowGroup;

/// Parquet files as rows. Each row group is a morsel.
public final class ParquetRows implements FileRows {
  private final SharedColumns shared = new SharedColumns();
  private final List<Part> parts = new ArrayList<>();

  /// A row group.
  ///
  /// @param columns its file's columns, in the table's order
  record Part(
      InputFile file, List<ParquetColumn> columns, RowGroup group, long firstRow, long bytes)
      implements PartReading.Part {}

  /// Reads the footers.
  public ParquetRows(List<InputFile> files) {
    for (InputFile file : files) {
      Footer footer = Footer.read(file);
      int[] positions =
          shared.add(file, footer.columns().stream().map(ParquetColumn::field).toList());
      List<ParquetColumn> columns =
          Arrays.stream(positions).mapToObj(footer.columns()::get).toList();
      long rows = 0;
      for (RowGroup group : footer.groups()) {
        parts.add(new Part(file, columns, group, rows, file.size() / footer.groups().size()));
        rows += group.getNum_rows();
      }
    }
  }

  @Override
  public List<Field> fields() {
    return shared.fields();
  }

  @Override
  public long rows() {
    return parts.stream().mapToLong(part -> part.group.getNum_rows()).sum();
  }

  @Override
  public Reading read(List<Integer> columns, Workspace workspace) {
    for (Part part : parts) {
      for (int column : columns) {
        var _ = part.columns.get(column).leaves(part.file);
      }
    }
    return new PartReading<>(
        parts, Integer.MAX_VALUE, () -> new RowGroupReader(columns, workspace));
  }
}
