package dev.sheaf.external.parquet;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.storage.Blob;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.orc.Reader;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/// Some columns of one row group of a lake table's file.
record ParquetSlice(
    String file, List<Optional<ParquetColumn>> columns, RowGroup group, long firstRow)
    implements Slice {
  /// Old writers left a dictionary's header out of a chunk's size.
  private static final int SLACK_BYTES = 100;

  @Override
  public long rows() {
    return group.getNum_rows();
  }

  @Override
  public boolean has(int column) {
    return columns.get(column).isPresent();
  }

  @Override
  public Optional<Bounds> bounds(int column) {
    return columns.get(column).orElse(null) instanceof ParquetColumn.Flat flat
        ? ChunkBounds.of(flat, group)
        : Optional.empty();
  }

  @Override
  public RangeSet<Long> rowsOutside(int column, Domain domain, Blob blob) {
    return columns.get(column).orElse(null) instanceof ParquetColumn.Flat flat
        ? ChunkBounds.rowsOutside(flat, group, domain, blob)
        : ImmutableRangeSet.of();
  }

  @Override
  public List<Blob.Span> spans(List<Integer> read) {
    InputFile named = InputFile.ofSpans(file, 0, new TreeMap<>());
    return read.stream()
        .flatMap(column -> columns.get(column).orElseThrow().leaves(named).stream())
        .flatMap(leaf -> Stream.ofNullable(group.getColumns().get(leaf.chunk()).getMeta_data()))
        .map(
            chunk ->
                new Blob.Span(
                    Pages.startOf(chunk),
                    Pages.startOf(chunk) + chunk.getTotal_compressed_size() + SLACK_BYTES))
        .toList();
  }

  @Override
  public Reader newReader(Workspace workspace) {
    RowGroupReader rows = new RowGroupReader(List.of(), workspace);
    return new Reader() {
      @Override
      public void open(Slice slice, List<Integer> read, InputFile fetched) {
        ParquetSlice own = (ParquetSlice) slice;
        rows.open(
            fetched,
            own.group,
            read.stream().map(column -> own.columns.get(column).orElseThrow()).toList());
      }

      @Override
      public @Nullable Batch next() {
        return rows.next();
      }

      @Override
      public void skip(long count) {
        rows.skip(count);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
