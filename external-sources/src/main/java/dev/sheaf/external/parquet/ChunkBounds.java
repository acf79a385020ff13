package dev.sheaf.external.parquet;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.LongMath;
import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.storage.Blob;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/// What a column chunk's statistics prove. Only those count whose order every writer has got right.
final class ChunkBounds {
  private ChunkBounds() {}

  static Optional<Bounds> of(ParquetColumn.Flat column, RowGroup group) {
    ColumnMetaData chunk = group.getColumns().get(column.chunk()).getMeta_data();
    Statistics known = chunk == null ? null : chunk.getStatistics();
    if (known == null) {
      return Optional.empty();
    }
    if (known.isSetNull_count() && known.getNull_count() == group.getNum_rows()) {
      return Optional.of(Bounds.ALL_NULL);
    }
    boolean hasNulls = !known.isSetNull_count() || known.getNull_count() > 0;
    return known.isSetMin_value() && known.isSetMax_value()
        ? between(column, known.getMin_value(), known.getMax_value(), hasNulls)
        : Optional.empty();
  }

  /// By the page index, if the file has one.
  static RangeSet<Long> rowsOutside(
      ParquetColumn.Flat column, RowGroup group, Domain domain, Blob file) {
    RangeSet<Long> outside = TreeRangeSet.create();
    ColumnChunk chunk = group.getColumns().get(column.chunk());
    if (!chunk.isSetColumn_index_offset() || !chunk.isSetOffset_index_offset()) {
      return outside;
    }
    try {
      ColumnIndex index =
          Util.readColumnIndex(
              part(file, chunk.getColumn_index_offset(), chunk.getColumn_index_length()));
      List<PageLocation> pages =
          Util.readOffsetIndex(
                  part(file, chunk.getOffset_index_offset(), chunk.getOffset_index_length()))
              .getPage_locations();
      for (int page = 0; page < pages.size(); page++) {
        Optional<Bounds> bounds =
            index.getNull_pages().get(page)
                ? Optional.of(Bounds.ALL_NULL)
                : between(
                    column,
                    bytesOf(index.getMin_values().get(page)),
                    bytesOf(index.getMax_values().get(page)),
                    !index.isSetNull_counts() || index.getNull_counts().get(page) != 0);
        if (bounds.filter(known -> domain.test(known) == Match.NONE).isPresent()) {
          outside.add(
              Range.closedOpen(
                  pages.get(page).getFirst_row_index(),
                  Math.min(
                      group.getNum_rows(),
                      page + 1 < pages.size()
                          ? pages.get(page + 1).getFirst_row_index()
                          : Long.MAX_VALUE)));
        }
      }
      return outside;
    } catch (IOException | RuntimeException e) {
      throw Damage.report(file.asFile(), "a page index", e);
    }
  }

  private static InputStream part(Blob file, long start, int length) {
    Damage.check(
        start >= 0 && length >= 0 && start + length <= file.size(), "it lies outside the file");
    return new ByteArrayInputStream(file.read(start, length));
  }

  private static Optional<Bounds> between(
      ParquetColumn.Flat column, byte[] least, byte[] most, boolean hasNulls) {
    return valueOf(column, least)
        .flatMap(
            min ->
                valueOf(column, most)
                    .filter(max -> min.compareTo(max) <= 0)
                    .map(max -> new Bounds.Between(min, max, hasNulls)));
  }

  private static byte[] bytesOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  private static Optional<Value> valueOf(ParquetColumn.Flat column, byte[] bytes) {
    boolean isInteger =
        (column.stored() == Type.INT32 || column.stored() == Type.INT64)
            && bytes.length == column.fixedLength();
    ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return switch (column.conversion()) {
      case SAME, MILLIS ->
          isInteger
              ? Optional.of(
                  Value.of(
                      LongMath.saturatedMultiply(
                          bytes.length == Integer.BYTES ? number.getInt() : number.getLong(),
                          column.conversion() == Conversion.MILLIS ? 1000 : 1)))
              : Optional.empty();
      case TEXT, BINARY -> Optional.of(Value.of(bytes));
      case BIG_ENDIAN_DECIMAL ->
          bytes.length == 0 ? Optional.empty() : Optional.of(Value.of(new BigInteger(bytes)));
      default -> Optional.empty();
    };
  }
}
