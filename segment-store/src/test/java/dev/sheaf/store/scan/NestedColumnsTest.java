package dev.sheaf.store.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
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
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/// Nested values come back from their shreds as they went in: whole, selected, and in parts.
class NestedColumnsTest {
  private static final DataType WORDS = DataType.array(DataType.VARCHAR);
  private static final DataType PERSON =
      DataType.struct(
          List.of(new Field("age", DataType.INT, true), new Field("names", WORDS, true)));
  private static final DataType RECORD =
      DataType.struct(
          List.of(new Field("weight", DataType.DOUBLE, true), new Field("owner", PERSON, true)));
  private static final List<DataType> TYPES =
      List.of(
          DataType.INT,
          DataType.array(DataType.BIGINT),
          DataType.map(DataType.VARCHAR, DataType.array(PERSON)),
          RECORD);
  private static final TabletSchema SCHEMA =
      new TabletSchema(
          IntStream.range(0, TYPES.size())
              .mapToObj(id -> new StoredColumn(id, TYPES.get(id), false, false))
              .toList(),
          List.of(),
          Compression.LZ4);
  private static final int SAMPLE_ROWS = 1100;
  private static final int SAMPLE_CHECKSUM = 1316709424;

  @Property(tries = 20, seed = "1")
  void rowsComeBackWholeAndSelected(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    int rows = 1 + random.nextInt(random.nextInt(4) == 0 ? 12_000 : 40);
    try (TestTable table =
        new TestTable(SCHEMA, List.of(2, 700, 32_768).get(random.nextInt(3)), 1 << 28)) {
      table.addSegment(columns(rows, random.nextInt(4), random));

      assertThat(table.scan().rows()).isEqualTo(table.rows);
      List<ColumnFilter> filters =
          List.of(
              table.filter(0, Domain.of(Range.below(Value.of(random.nextInt(2) * 500L + 2), true))),
              table.filter(1, Domain.ONLY_NULL),
              table.filter(3, Domain.ofValues(List.of(table.rows.getLast().get(3)))));
      for (ColumnFilter filter : filters) {
        assertThat(table.scan(filter).rows()).isEqualTo(table.expected(List.of(filter)));
      }
    }
  }

  @Test
  void aPartIsReadWithoutTheRest() throws IOException {
    ColumnPart owner = new ColumnPart(3, RECORD, List.of(1));
    List<ScanOutput> outputs =
        List.of(
            new ScanOutput(owner.then(0), DataType.INT, ScanOutput.Role.VALUES),
            new ScanOutput(
                owner.then(1).then(ColumnPart.LENGTH), DataType.INT, ScanOutput.Role.VALUES));
    try (TestTable table = new TestTable(SCHEMA, 700, 1 << 28)) {
      table.addSegment(columns(3000, 3, new Random(2)));

      TestTable.Result parts = scan(table, outputs);

      assertThat(parts.rows())
          .isEqualTo(
              table.rows.stream()
                  .map(row -> ageAndNameCount(field(row.get(3), RECORD, 1)))
                  .toList());
      assertThat(parts.counters().get(TableScan.BYTES_READ))
          .isLessThan(
              scan(table, List.of(ScanOutput.values(3, RECORD)))
                      .counters()
                      .get(TableScan.BYTES_READ)
                  / 2);
    }
  }

  @Test
  void theVersionOneSampleStillReads() throws IOException {
    try (TestTable table = new TestTable(SCHEMA, 1024, 1 << 26);
        InputStream sample = getClass().getResourceAsStream("/version-1-nested.seg")) {
      table.addSegment(columns(SAMPLE_ROWS, 1, new Random(1)));
      SegmentId id = table.segments.getFirst().id();
      long bytes = Files.copy(sample, table.store.pathOf(id), StandardCopyOption.REPLACE_EXISTING);
      table.segments.set(0, new SegmentInfo(id, SAMPLE_ROWS, bytes, SAMPLE_CHECKSUM));

      table.store.verify(table.segments.getFirst());
      assertThat(table.scan().rows()).isEqualTo(table.rows);
    }
  }

  private static TestTable.Result scan(TestTable table, List<ScanOutput> outputs) {
    return table.scan(new ScanRequest(outputs, List.of(), List.of(), Set.of()), Kernels.SIMD);
  }

  private static List<Value> ageAndNameCount(Value person) {
    Value names = field(person, PERSON, 1);
    return List.of(
        field(person, PERSON, 0),
        names.isNull() ? names : Value.of(NestedValues.elements(names, WORDS).size()));
  }

  private static Value field(Value struct, DataType type, int index) {
    return struct.isNull() ? struct : NestedValues.elements(struct, type).get(index);
  }

  private static List<List<Value>> columns(int rows, int longest, Random random) {
    return TYPES.stream()
        .map(type -> Stream.generate(() -> valueOf(type, longest, random)).limit(rows).toList())
        .toList();
  }

  private static Value valueOf(DataType type, int longest, Random random) {
    if (random.nextInt(8) == 0) {
      return Value.NULL;
    }
    List<Value> elements = new ArrayList<>();
    int entries = type.kind() == TypeKind.STRUCT ? 1 : random.nextInt(longest + 1);
    for (int entry = 0; entry < entries; entry++) {
      for (int part = 0; part < type.fields().size(); part++) {
        boolean isKey = type.kind() == TypeKind.MAP && part == 0;
        elements.add(isKey ? Value.of("key " + entry) : valueOf(type.part(part), longest, random));
      }
    }
    return switch (type.kind()) {
      case ARRAY, MAP, STRUCT -> NestedValues.of(type, elements);
      case VARCHAR ->
          Value.of("a rather long name \0".repeat(random.nextInt(2)) + random.nextInt(50));
      case DOUBLE -> Value.of(random.nextDouble());
      default -> Value.of(random.nextInt(1000));
    };
  }
}
