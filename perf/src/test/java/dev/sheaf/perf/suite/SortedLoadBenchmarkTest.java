package dev.sheaf.perf.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.perf.engine.DuckDbEngine;
import dev.sheaf.perf.run.SortedLoadBenchmark;
import dev.sheaf.perf.run.SortedLoadReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The benchmark checks each load, and throws if one is wrong.
class SortedLoadBenchmarkTest {
  @TempDir Path data;

  @Test
  void everyEngineLoadsEveryFormat() throws Exception {
    List<Table> tables = new ArrayList<>(EventsSuite.of(2_000).tables());
    tables.add(notes("awkward", () -> Arrays.asList(null, "", " padded ", "a,\"b\"", "поиск")));
    tables.add(notes("numerals", () -> List.of("1.5", "2.25")));

    SortedLoadReport report =
        benchmark(tables).run(Suites.SHEAF, List.of(Suites.clickHouse(), new DuckDbEngine()));

    assertThat(report.rows()).isEqualTo(2_007);
    assertThat(report.loads()).hasSize(3 * 3 + 2).allMatch(load -> load.bytes() > 0);
    assertThat(report.toMarkdown()).containsPattern("Parquet, stored with ZSTD +\\| ClickHouse");
  }

  @Test
  void aLoadWithOtherValuesFails() {
    // The rows are generated anew for the Arrow file, and these then differ.
    AtomicInteger starts = new AtomicInteger();
    Table unsteady =
        notes("unsteady", () -> List.of("a", "m".repeat(starts.incrementAndGet()), "z"));

    assertThatThrownBy(() -> benchmark(List.of(unsteady)).run(Suites.SHEAF, List.of()))
        .hasMessageContaining("Sheaf has the wrong unsteady from Arrow");
  }

  private SortedLoadBenchmark benchmark(List<Table> tables) {
    Suite suite = new Suite("tiny", "a few rows", tables, List.of(), List.of());
    return new SortedLoadBenchmark(suite, Suites.LIMITS, data, _ -> {});
  }

  private static Table notes(String name, Supplier<List<@Nullable String>> source) {
    List<Field> fields = List.of(new Field("note", DataType.VARCHAR, true));
    return new Table(
        name,
        fields,
        Table.define(name, fields, "ORDER BY (note)"),
        () -> {
          List<@Nullable String> notes = source.get();
          return Table.numbered(
                  notes.size(),
                  (root, first, count) -> {
                    root.allocateNew();
                    for (int row = 0; row < count; row++) {
                      String note = notes.get((int) first + row);
                      if (note != null) {
                        ((VarCharVector) root.getVector(0)).setSafe(row, note.getBytes(UTF_8));
                      }
                    }
                    root.setRowCount(count);
                  })
              .get();
        });
  }
}
