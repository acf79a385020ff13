package dev.sheaf.store.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanOutput.Role;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.store.Columns;
import dev.sheaf.store.schema.Compression;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/// Whatever the data, indexes and page size, a scan returns just what a filter over a list does.
class RandomScanTest {
  private static final List<DataType> TYPES =
      List.of(
          DataType.BIGINT,
          DataType.BIGINT,
          DataType.VARBINARY,
          DataType.DOUBLE,
          DataType.decimal(38, 0));

  @Property(tries = 150, seed = "3")
  void scansAgreeWithAList(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    int size =
        new int[] {5, 300, 5000, 5000, 90_000}[random.nextInt(random.nextInt(8) == 0 ? 5 : 4)];
    int pageRows = size < 1000 && random.nextBoolean() ? 2 : random.nextBoolean() ? 700 : 32_768;
    try (TestTable table = new TestTable(schema(random), pageRows, 256 << 20)) {
      for (int segment = random.nextInt(2); segment >= 0; segment--) {
        int rows = size / 2 + random.nextInt(size);
        table.addSegment(
            table.schema.columns().stream()
                .map(c -> Columns.random(c.type(), rows, random))
                .toList());
      }
      table.segments.forEach(table.store::verify);
      for (int query = 0; query < 12; query++) {
        check(table, filters(table, random), random);
      }
    }
  }

  private static void check(TestTable table, List<ColumnFilter> filters, SplittableRandom random) {
    Set<PruningStep> steps = EnumSet.allOf(PruningStep.class);
    steps.removeIf(_ -> random.nextInt(4) == 0);
    Kernels kernels = random.nextBoolean() ? Kernels.SIMD : Kernels.PLAIN;
    List<List<Value>> expected = table.expected(filters);

    TestTable.Result result =
        table.scan(new ScanRequest(table.allColumns(), filters, List.of(), steps), kernels);

    assertThat(result.rows().size()).as("%s with %s", filters, steps).isEqualTo(expected.size());
    assertThat(result.rows().equals(expected)).as("%s with %s", filters, steps).isTrue();
    long removed =
        result.counters().entrySet().stream()
            .filter(counter -> counter.getKey().startsWith("rows removed"))
            .mapToLong(Map.Entry::getValue)
            .sum();
    assertThat(removed).isEqualTo(table.rows.size() - expected.size());

    StoredColumn column = table.schema.columns().get(random.nextInt(4));
    List<ScanOutput> outputs = new ArrayList<>(List.of(ScanOutput.ROW_COUNT));
    boolean countOnly = random.nextBoolean();
    for (Role role :
        countOnly ? List.<Role>of() : List.of(Role.VALUE_COUNT, Role.MINIMUM, Role.MAXIMUM)) {
      outputs.add(new ScanOutput(column.id(), column.type(), role));
    }
    List<List<Value>> parts =
        table.scan(new ScanRequest(outputs, filters, List.of(), steps), kernels).rows();
    assertThat(present(parts, 0).mapToLong(Value::asLong).sum()).isEqualTo(expected.size());
    if (!countOnly) {
      List<Value> sorted = present(expected, column.id()).sorted().toList();
      assertThat(present(parts, 1).mapToLong(Value::asLong).sum()).isEqualTo(sorted.size());
      assertThat(present(parts, 2).min(Value::compareTo).orElse(Value.NULL))
          .isEqualByComparingTo(sorted.isEmpty() ? Value.NULL : sorted.getFirst());
      assertThat(present(parts, 3).max(Value::compareTo).orElse(Value.NULL))
          .isEqualByComparingTo(sorted.isEmpty() ? Value.NULL : sorted.getLast());
    }
  }

  private static Stream<Value> present(List<List<Value>> rows, int column) {
    return rows.stream().map(row -> row.get(column)).filter(value -> !value.isNull());
  }

  private static TabletSchema schema(SplittableRandom random) {
    List<StoredColumn> columns = new ArrayList<>();
    for (int id = 0; id < 4; id++) {
      DataType type = TYPES.get(random.nextInt(TYPES.size()));
      columns.add(new StoredColumn(id, type, random.nextInt(3) == 0, random.nextInt(3) == 0));
    }
    List<Integer> sortKey = IntStream.range(0, random.nextInt(5)).boxed().toList();
    return new TabletSchema(columns, sortKey, Compression.values()[random.nextInt(3)]);
  }

  /// Filters that are built around one row, so that several at once still let something through.
  private static List<ColumnFilter> filters(TestTable table, SplittableRandom random) {
    List<Value> anchor = table.rows.get(random.nextInt(table.rows.size()));
    List<ColumnFilter> filters = new ArrayList<>();
    for (int id = 0; id < 4; id++) {
      if (random.nextBoolean()) {
        List<Value> values = new ArrayList<>(List.of(anchor.get(id)));
        for (int more = random.nextInt(3) == 0 ? random.nextInt(30) : 0; more > 0; more--) {
          values.add(table.rows.get(random.nextInt(table.rows.size())).get(id));
        }
        filters.add(table.filter(id, domain(values, random)));
      }
    }
    return filters;
  }

  private static Domain domain(List<Value> values, SplittableRandom random) {
    Value first = values.getFirst();
    return switch (random.nextInt(7)) {
      case 0 -> Domain.of(Range.above(first, random.nextBoolean()));
      case 1 -> Domain.of(Range.below(first, random.nextBoolean())).withNull(random.nextBoolean());
      case 2 -> Domain.of(Range.closed(Collections.min(values), Collections.max(values)));
      case 3 -> Domain.ofValues(values).complement();
      default -> Domain.ofValues(values);
    };
  }
}
