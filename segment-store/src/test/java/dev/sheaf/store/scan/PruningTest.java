package dev.sheaf.store.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.store.schema.Compression;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PruningTest {
  private static final int ROWS = 100_000;
  private static final int KEY = 0;
  private static final int CLUSTERED = 1;
  private static final int COLOUR = 2;
  private static final int SIZE = 3;
  private static final int SCATTERED = 4;

  private static TestTable table;

  @BeforeAll
  static void writeTwoSegments() throws IOException {
    List<StoredColumn> columns =
        List.of(
            new StoredColumn(KEY, DataType.BIGINT, false, false),
            new StoredColumn(CLUSTERED, DataType.BIGINT, false, false),
            new StoredColumn(COLOUR, DataType.VARCHAR, true, false),
            new StoredColumn(SIZE, DataType.INT, true, false),
            new StoredColumn(SCATTERED, DataType.BIGINT, false, true));
    table = new TestTable(new TabletSchema(columns, List.of(KEY), Compression.LZ4), 5000, 64 << 20);
    for (int first : List.of(0, ROWS / 2)) {
      table.addSegment(
          List.of(
              column(first, key -> Value.of(key)),
              column(first, key -> Value.of(key / 10)),
              column(first, key -> Value.of("colour " + key % 10)),
              column(first, key -> Value.of(key / 10 % 10)),
              column(first, key -> Value.of(Hashes.ofLong(key)))));
    }
  }

  @AfterAll
  static void close() throws IOException {
    table.close();
  }

  @Test
  void aUniqueLeadingKeyReadsOneRow() {
    TestTable.Result result = table.scan(equalTo(KEY, Value.of(71_234)));

    assertThat(result.rows()).containsExactly(table.rows.get(71_234));
    assertThat(result.removedBy(PruningStep.SEGMENT_ZONE_MAPS)).isEqualTo(ROWS / 2);
    assertThat(result.removedBy(PruningStep.PREFIX_INDEX)).isEqualTo(ROWS / 2 - 1);
    assertThat(result.counters()).containsEntry(TableScan.ROWS_READ, 1L);
  }

  @Test
  void pageZoneMapsLeaveOnePageOfAClusteredColumn() {
    TestTable.Result result = table.scan(equalTo(CLUSTERED, Value.of(1234)));

    assertThat(result.rows()).hasSize(10);
    assertThat(result.removedBy(PruningStep.PAGE_ZONE_MAPS)).isEqualTo(ROWS / 2 - 5000);
    assertThat(result.counters()).containsEntry(TableScan.ROWS_READ, 5000L);
  }

  @Test
  void twoBitmapIndexesCombine() {
    TestTable.Result result =
        table.scan(equalTo(COLOUR, Value.of("colour 3")), equalTo(SIZE, Value.of(7)));

    assertThat(result.rows()).hasSize(ROWS / 100);
    assertThat(result.removedBy(PruningStep.BITMAP_INDEXES)).isEqualTo(ROWS - ROWS / 100);
    assertThat(result.counters()).containsEntry(TableScan.ROWS_READ, ROWS / 100L);
  }

  @Test
  void bloomFiltersLeaveOnePageOfAScatteredColumn() {
    TestTable.Result result = table.scan(equalTo(SCATTERED, Value.of(Hashes.ofLong(4321))));

    assertThat(result.rows()).containsExactly(table.rows.get(4321));
    assertThat(result.removedBy(PruningStep.BLOOM_FILTERS)).isEqualTo(ROWS - 5000);
  }

  @Test
  void aRuntimeFilterSkipsSegmentsAndPages() {
    RuntimeFilter threshold =
        new RuntimeFilter(CLUSTERED, DataType.BIGINT, RuntimeFilter.Preference.LARGEST_FIRST);
    threshold.narrow(Domain.of(Range.above(Value.of(9998), false)));

    TestTable.Result result = scan(table.allColumns(), List.of(threshold));

    assertThat(result.rows()).isEqualTo(table.rows.subList(ROWS - 10, ROWS));
    assertThat(result.removedBy(PruningStep.RUNTIME_FILTERS)).isEqualTo(ROWS - 10);
    assertThat(result.counters()).containsEntry(TableScan.ROWS_READ, 5000L);
  }

  @Test
  void aSummaryOfWholeSegmentsReadsNoPage() {
    ScanOutput greatest = new ScanOutput(KEY, DataType.BIGINT, ScanOutput.Role.MAXIMUM);

    TestTable.Result result = scan(List.of(ScanOutput.ROW_COUNT, greatest), List.of());

    assertThat(result.rows())
        .containsExactly(
            List.of(Value.of(ROWS / 2), Value.of(ROWS / 2 - 1)),
            List.of(Value.of(ROWS / 2), Value.of(ROWS - 1)));
    assertThat(result.counters()).containsEntry(TableScan.BYTES_READ, 0L);
  }

  private static TestTable.Result scan(List<ScanOutput> outputs, List<RuntimeFilter> filters) {
    return table.scan(
        new ScanRequest(outputs, List.of(), filters, EnumSet.allOf(PruningStep.class)),
        Kernels.SIMD);
  }

  private static ColumnFilter equalTo(int column, Value value) {
    return table.filter(column, Domain.of(Range.point(value)));
  }

  private static List<Value> column(int first, IntFunction<Value> ofKey) {
    return IntStream.range(first, first + ROWS / 2).mapToObj(ofKey).toList();
  }
}
