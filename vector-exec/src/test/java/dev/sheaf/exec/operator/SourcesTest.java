package dev.sheaf.exec.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
  @ParameterizedTest
  @CsvSource({
    "1, 1, 0",
    "5, 1, 1",
    "-200, 1, 70000",
    "40000, -3, 65536",
    "100, 1000000, 8193",
    "9223372036854775000, 1, 808",
    "-9223372036854775000, -1, 809",
    "-9223372036854775808, 9223372036854775807, 3",
    "9223372036854775807, -9223372036854775808, 2",
    "-9223372036854775808, 1000000000000000, 18447"
  })
  void aSeriesHasItsValuesWithinItsBounds(long start, long step, long count) {
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.SIMD)) {
      try (PipelineRig rig = new PipelineRig(1L << 30, kernels)) {
        LongStream.Builder values = LongStream.builder();
        rig.drain(
            rig.from(new SeriesSource(start, step, count, rig.workspace)),
            PipelineRig.THREADS,
            batch -> {
              IntegerVector vector = (IntegerVector) batch.column(0);
              assertThat(vector).isEqualTo(vector.tightened(Kernels.PLAIN));
              IntStream.range(0, batch.rows()).mapToLong(vector::getLong).forEach(values);
            });

        assertThat(values.build().toArray())
            .isEqualTo(LongStream.iterate(start, value -> value + step).limit(count).toArray());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, Batch.MAX_ROWS, 20_000})
  void valuesComeAsTheyWereWritten(int count) {
    List<List<Value>> rows =
        IntStream.range(0, count)
            .mapToObj(
                i -> List.of(i % 3 == 0 ? Value.NULL : Value.of(i), Value.of("a longer text " + i)))
            .toList();
    try (PipelineRig rig = new PipelineRig()) {
      Source values =
          new ValuesSource(List.of(DataType.INT, DataType.VARCHAR), rows, rig.workspace);

      assertThat(rig.collect(rig.from(values), 2)).isEqualTo(rows);
    }
  }
}
