package dev.sheaf.store.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.store.schema.Compression;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// A stored segment with every kind of page, stream and index must stay readable for good.
class SegmentFormatTest {
  private static final int ROWS = 1100;
  private static final int CHECKSUM = 419748670;

  private record Column(DataType type, IntFunction<Value> ofRow) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column(DataType.BIGINT, row -> Value.of(1000L * row + noise(row) % 4)),
          new Column(DataType.BIGINT, _ -> Value.of(7)),
          new Column(DataType.BIGINT, row -> Value.of(1000 + noise(row) % 256)),
          new Column(DataType.BIGINT, row -> row % 9 == 0 ? Value.NULL : Value.of(noise(row) % 30)),
          new Column(DataType.BIGINT, row -> Value.of(noise(row / 100) % 13)),
          new Column(DataType.BIGINT, row -> Value.of(noise(row) % 8 == 0 ? noise(row) : 0)),
          new Column(DataType.BIGINT, row -> Value.of(3600 * (noise(row) % 100))),
          new Column(DataType.DOUBLE, row -> Value.of((double) (float) Math.sqrt(2 + row))),
          new Column(DataType.DOUBLE, row -> Value.of(row == 5 ? Double.NaN : row / 100.0)),
          new Column(DataType.decimal(38, 0), row -> Value.ofHalves(row % 3, row)),
          new Column(DataType.VARCHAR, row -> Value.of("kind " + noise(row) % 5)),
          new Column(DataType.VARCHAR, row -> Value.of(Integer.toString(row, 36))),
          new Column(
              DataType.VARCHAR, row -> Value.of("https://example.org/catalogue/item/" + row)));

  @Test
  void theVersionOneSampleStillReads() throws IOException {
    List<StoredColumn> columns = new ArrayList<>();
    for (Column column : COLUMNS) {
      int id = columns.size();
      columns.add(new StoredColumn(id, column.type, id == 10, id == 11));
    }
    try (TestTable table =
            new TestTable(new TabletSchema(columns, List.of(0), Compression.LZ4), 1024, 1 << 24);
        InputStream sample = getClass().getResourceAsStream("/version-1.seg")) {
      table.addSegment(
          COLUMNS.stream().map(c -> IntStream.range(0, ROWS).mapToObj(c.ofRow).toList()).toList());
      SegmentId id = table.segments.getFirst().id();
      long bytes = Files.copy(sample, table.store.pathOf(id), StandardCopyOption.REPLACE_EXISTING);
      table.segments.set(0, new SegmentInfo(id, ROWS, bytes, CHECKSUM));

      table.store.verify(table.segments.getFirst());
      assertThat(table.scan().rows()).isEqualTo(table.rows);
      for (int indexed : List.of(0, 10, 11)) {
        Domain point = Domain.of(Range.point(table.rows.get(1050).get(indexed)));
        ColumnFilter filter = table.filter(indexed, point);
        assertThat(table.scan(filter).rows()).isEqualTo(table.expected(List.of(filter)));
      }
    }
  }

  private static long noise(int row) {
    return (row * 0x9E3779B97F4A7C15L * (row + 3)) >>> 44;
  }
}
