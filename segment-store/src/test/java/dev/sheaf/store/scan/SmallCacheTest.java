package dev.sheaf.store.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.store.schema.Compression;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SmallCacheTest {
  private static final long BUDGET = 4 << 20;

  private static TestTable tableOf(int segments) throws IOException {
    StoredColumn column = new StoredColumn(0, DataType.BIGINT, false, false);
    TestTable table =
        new TestTable(new TabletSchema(List.of(column), List.of(), Compression.LZ4), 4096, BUDGET);
    SplittableRandom random = new SplittableRandom(5);
    for (int segment = 0; segment < segments; segment++) {
      table.addSegment(List.of(random.longs(25_000).mapToObj(Value::of).toList()));
    }
    return table;
  }

  @Test
  void concurrentScansOfMoreThanTheBudgetStayRight() throws Exception {
    try (TestTable table = tableOf(40);
        ExecutorService threads = Executors.newFixedThreadPool(3)) {
      ColumnFilter filter = table.filter(0, Domain.of(Range.above(Value.of(127L << 56), true)));
      List<Future<TestTable.Result>> scans = new ArrayList<>();
      for (int scan = 0; scan < 12; scan++) {
        scans.add(threads.submit(() -> table.scan(filter)));
      }

      for (Future<TestTable.Result> scan : scans) {
        assertThat(scan.get().rows()).isEqualTo(table.expected(List.of(filter)));
      }
      assertThat(table.scan(filter).counters().get(TableScan.BYTES_READ_FROM_DISK)).isPositive();
    }
  }

  @Test
  void theCacheServesASecondScanAndYieldsToOtherNeeds() throws IOException {
    try (TestTable table = tableOf(10)) {
      assertThat(bytesFromDisk(table)).isGreaterThan(2_000_000);
      assertThat(bytesFromDisk(table)).isZero();

      try (MemoryScope query = table.budget.newScope()) {
        query.reserve(BUDGET * 7 / 8);
      }

      assertThat(bytesFromDisk(table)).isGreaterThan(1_000_000);
    }
  }

  private static long bytesFromDisk(TestTable table) {
    return table.scan().counters().get(TableScan.BYTES_READ_FROM_DISK);
  }

  @Test
  void indexesThatNoScanHasReadDoNotCloseSegments() throws IOException {
    List<StoredColumn> columns =
        IntStream.range(0, 8).mapToObj(id -> StoredColumn.plain(id, DataType.BIGINT)).toList();
    TabletSchema schema = new TabletSchema(columns, List.of(0), Compression.LZ4);
    try (TestTable table = new TestTable(schema, 512, BUDGET)) {
      List<Value> values = LongStream.range(0, 25_000).mapToObj(Value::of).toList();
      for (int segment = 0; segment < 4; segment++) {
        table.addSegment(Collections.nCopies(columns.size(), values));
      }
      ScanRequest oneColumn =
          new ScanRequest(table.allColumns().subList(1, 2), List.of(), List.of(), Set.of());

      assertThat(table.scan(oneColumn, Kernels.SIMD).counters().get(TableScan.BYTES_READ_FROM_DISK))
          .isPositive();
      assertThat(table.scan(oneColumn, Kernels.SIMD).counters().get(TableScan.BYTES_READ_FROM_DISK))
          .isZero();
    }
  }
}
