package dev.sheaf.exec.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.RowsSource;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ExchangeTest {
  private static final List<DataType> TYPES = List.of(DataType.INT, DataType.VARCHAR);
  private static final Batch ONE_ROW = Batch.of(1, List.of());

  @Test
  void deliversCopiesInMorselOrder() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      List<List<Value>> rows =
          IntStream.range(0, random.nextInt(5000))
              .mapToObj(
                  i ->
                      List.of(
                          Value.of(i), i % 7 == 0 ? Value.NULL : Value.of("x".repeat(i % 30) + i)))
              .toList();
      try (PipelineRig rig = new PipelineRig(4 << 20, Kernels.SIMD)) {
        Flow input = rig.from(new RowsSource(TYPES, rows, random, rig.workspace));

        assertThat(rig.collect(input, 1 + seed % PipelineRig.THREADS))
            .as("seed %d", seed)
            .isEqualTo(rows);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4})
  void streamsFarMoreThanTheBudget(int threads) {
    try (PipelineRig rig = new PipelineRig(2 << 20, Kernels.SIMD)) {
      AtomicLong next = new AtomicLong();
      rig.drain(
          rig.series(20_000_000),
          threads,
          batch ->
              assertThat(batch.column(0).get(0).asLong()).isEqualTo(next.getAndAdd(batch.rows())));
      assertThat(next).hasValue(20_000_000);
    }
  }

  @Test
  void waitsForAWriterThatMayStillHaveAnEarlierMorsel() {
    try (PipelineRig rig = new PipelineRig()) {
      Exchange exchange = new Exchange(rig.workspace);
      Sink.Writer slow = exchange.sink().open();
      Sink.Writer fast = exchange.sink().open();
      Source.Reader reader = exchange.source().open();
      fast.advanceTo(5);
      fast.push(ONE_ROW);

      CompletableFuture<?> arrival = ((Source.Pull.Blocked) reader.next()).until();
      slow.advanceTo(4);
      assertThat(arrival).isNotDone();
      slow.advanceTo(6);

      assertThat(arrival).isDone();
      assertThat(((Source.Pull.Rows) reader.next()).morsel()).isEqualTo(5);
    }
  }

  @Test
  void closingTheReaderWakesAndStopsAFullWriter() {
    try (PipelineRig rig = new PipelineRig()) {
      Exchange exchange = new Exchange(rig.workspace);
      Sink.Writer writer = exchange.sink().open();
      Sink.Push full =
          Stream.generate(() -> writer.push(ONE_ROW))
              .limit(1000)
              .filter(Sink.Push.Blocked.class::isInstance)
              .findFirst()
              .orElseThrow();

      exchange.source().open().close();

      assertThat(((Sink.Push.Blocked) full).until()).isDone();
      assertThat(writer.push(ONE_ROW)).isEqualTo(Sink.Push.FINISHED);
    }
  }
}
