package dev.sheaf.external.parquet;

import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.slice.SlicedFile;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.RowGroup;

/// A Parquet file of a lake table.
public final class ParquetFile implements SlicedFile {
  private static final int BYTES_PER_CHUNK = 600;
  private final String name;
  private final Footer footer;

  /// Reads its footer.
  public ParquetFile(Blob blob) {
    this.name = blob.name();
    this.footer = Footer.read(blob);
  }

  @Override
  public List<Slice> slices(List<TableColumn> wanted) {
    ColumnFinder finder = new ColumnFinder(name, footer.schema());
    List<Optional<ParquetColumn>> columns = wanted.stream().map(finder::find).toList();
    List<Slice> slices = new ArrayList<>();
    long rows = 0;
    for (RowGroup group : footer.groups()) {
      slices.add(new ParquetSlice(name, columns, group, rows));
      rows += group.getNum_rows();
    }
    return slices;
  }

  @Override
  public long weight() {
    return (footer.groups().size() + 1L) * (footer.schema().leaves() + 1) * BYTES_PER_CHUNK;
  }
}
