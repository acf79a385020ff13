package dev.sheaf.external.parquet;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.FileScan;
import dev.sheaf.external.file.FileTable;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.Morsel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.RowGroup;

/// Parquet files as a table. Each row group is a morsel.
public final class ParquetTable implements FileTable {
  private final String description;
  private final List<Field> fields;
  private final List<Part> parts;

  /// A row group.
  ///
  /// @param columns its file's columns, in the table's order
  record Part(InputFile file, List<ParquetColumn> columns, RowGroup group, long bytes)
      implements Morsel {
    @Override
    public long rows() {
      return group.getNum_rows();
    }
  }

  private ParquetTable(String description, List<Field> fields, List<Part> parts) {
    this.description = description;
    this.fields = List.copyOf(fields);
    this.parts = List.copyOf(parts);
  }

  /// Reads the footers.
  public static ParquetTable of(List<InputFile> files) {
    List<Field> fields = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    Footer first = null;
    for (InputFile file : files) {
      Footer footer = Footer.read(file);
      if (first == null) {
        first = footer;
        footer.columns().forEach(column -> fields.add(column.field()));
      }
      List<ParquetColumn> columns =
          Arrays.stream(footer.names().positionsOf(first.names()))
              .mapToObj(footer.columns()::get)
              .toList();
      for (int i = 0; i < fields.size(); i++) {
        fields.set(i, merge(fields.get(i), columns.get(i).field(), file));
      }
      for (RowGroup group : footer.groups()) {
        parts.add(new Part(file, columns, group, file.size() / footer.groups().size()));
      }
    }
    return new ParquetTable(FileTable.describe("Parquet", files), fields, parts);
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  @Override
  public FileScan open(List<Integer> columns, Workspace workspace) {
    for (Part part : parts) {
      columns.forEach(column -> part.columns().get(column).requireFlat(part.file()));
    }
    return new FileScan(
        parts, columns.isEmpty() ? null : () -> new RowGroupReader(parts, columns, workspace));
  }

  /// Types may differ between files only where the narrower one's vectors serve for the wider.
  private static Field merge(Field known, Field next, InputFile file) {
    DataType left = known.type();
    DataType right = next.type();
    DataType type;
    if (left.equals(right)) {
      type = left;
    } else if ((left.isInteger() && right.isInteger())
        || (left.isFloatingPoint() && right.isFloatingPoint())) {
      type = left.kind().compareTo(right.kind()) > 0 ? left : right;
    } else if (left.isDecimal() && right.isDecimal() && left.scale() == right.scale()) {
      type = left.precision() > right.precision() ? left : right;
    } else {
      throw file.error(
          ErrorCode.TYPE_MISMATCH,
          "column '%s' is %s, but %s in the files before; read them apart and cast"
              .formatted(known.name(), right, left));
    }
    return new Field(known.name(), type, true);
  }
}
