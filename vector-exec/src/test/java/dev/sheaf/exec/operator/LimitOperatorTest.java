package dev.sheaf.exec.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.exchange.Exchange;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.SlicedBatch;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class LimitOperatorTest {
  private final PipelineRig rig = new PipelineRig();

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "0, 1",
    "0, 8192",
    "8191, 2",
    "8192, 8192",
    "70000, 100",
    "99999, 5",
    "100000, 1",
    "99990, 9223372036854775807",
    "9223372036854775807, 9223372036854775807"
  })
  void keepsItsWindow(long offset, long count) {
    List<List<Value>> rows = limited(rig.series(100_000), new RowWindow(offset, count));

    assertThat(rows.stream().mapToLong(row -> row.getFirst().asLong()).toArray())
        .isEqualTo(LongStream.range(Math.min(offset, 100_000), 100_000).limit(count).toArray());
  }

  @Test
  void stopsAnEndlessSource() {
    assertThat(limited(rig.series(Long.MAX_VALUE), new RowWindow(0, 3))).hasSize(3);
  }

  @Test
  void stopsThreadsThatNeverFindARow() {
    Operator onlyTheFirstBatch =
        () ->
            batch ->
                new Operator.Step.NeedsInput(
                    batch.column(0).get(0).asLong() == 0 ? batch : new SlicedBatch(batch, 0, 0));
    Flow rare = rig.series(Long.MAX_VALUE).through(onlyTheFirstBatch, new Profile());

    assertThat(limited(rare, new RowWindow(0, 3))).hasSize(3);
  }

  private List<List<Value>> limited(Flow input, RowWindow window) {
    Flow limited =
        Exchange.gather(input, rig.workspace, new Profile())
            .through(new LimitOperator(window, rig.workspace), new Profile());
    return rig.collect(limited, PipelineRig.THREADS);
  }
}
