package dev.sheaf.store.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.store.schema.Compression;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamageTest {
  @ParameterizedTest
  @EnumSource(Compression.class)
  void anyFlippedByteIsAnErrorThatNamesTheFileAndNeverAWrongRow(Compression compression)
      throws IOException {
    try (TestTable table = table(compression, 1)) {
      SegmentInfo segment = table.segments.getFirst();
      Path file = table.store.pathOf(segment.id());
      byte[] whole = Files.readAllBytes(file);
      ColumnFilter[] filters = {
        table.filter(0, Domain.of(Range.above(Value.of(3), true))),
        table.filter(1, Domain.ofValues(List.of(Value.of("name 1"), Value.of("name 2")))),
        table.filter(2, Domain.ofValues(List.of(Value.of(0.5), Value.of(1.0))))
      };
      List<List<Value>> right = table.expected(List.of(filters));
      int failedScans = 0;

      for (int at = 0; at < whole.length; at++) {
        byte[] damaged = whole.clone();
        damaged[at] ^= (byte) (1 << at % 8);
        Files.write(file, damaged);
        table.store.dropCaches();

        assertDamaged(() -> table.store.verify(segment), file);
        try {
          assertThat(table.scan(filters).rows()).isEqualTo(right);
        } catch (SheafException e) {
          assertThat(e).hasMessageContaining(file.toString());
          failedScans++;
        }
      }
      assertThat(right).isNotEmpty();
      assertThat(failedScans).isGreaterThan(whole.length / 2);
    }
  }

  @Test
  void aTruncatedMissingOrSwappedFileIsAnError() throws IOException {
    try (TestTable table = table(Compression.NONE, 2)) {
      Path first = table.store.pathOf(table.segments.get(0).id());
      Path second = table.store.pathOf(table.segments.get(1).id());

      Files.copy(second, first, StandardCopyOption.REPLACE_EXISTING);
      assertDamaged(table::scan, first);
      Files.write(first, Arrays.copyOf(Files.readAllBytes(second), 100));
      assertDamaged(table::scan, first);
      Files.delete(first);
      assertDamaged(table::scan, first);
    }
  }

  private static void assertDamaged(Runnable action, Path file) {
    assertThatThrownBy(action::run)
        .hasMessageContaining(file.toString())
        .isInstanceOfSatisfying(
            SheafException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT_DATA));
  }

  private static TestTable table(Compression compression, int segments) throws IOException {
    List<StoredColumn> columns =
        List.of(
            new StoredColumn(0, DataType.BIGINT, false, false),
            new StoredColumn(1, DataType.VARCHAR, true, false),
            new StoredColumn(2, DataType.DOUBLE, false, true));
    TestTable table =
        new TestTable(new TabletSchema(columns, List.of(0), compression), 40, 1 << 24);
    for (int segment = 0; segment < segments; segment++) {
      int first = segment;
      table.addSegment(
          List.of(
              IntStream.range(0, 100).mapToObj(row -> Value.of(first + row)).toList(),
              IntStream.range(0, 100).mapToObj(row -> Value.of("name " + row % 7)).toList(),
              IntStream.range(0, 100).mapToObj(row -> Value.of(row % 5 / 2.0)).toList()));
    }
    return table;
  }
}
