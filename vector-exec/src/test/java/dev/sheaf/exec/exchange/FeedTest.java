package dev.sheaf.exec.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FeedTest {
  private final PipelineRig rig = new PipelineRig(4 << 20, Kernels.SIMD);
  private final Feed feed = new Feed(rig.workspace);

  @AfterEach
  void close() {
    feed.close();
    rig.close();
  }

  @Test
  void carriesBatchesOfAnyLengthInOrderThroughBoundedMemory() {
    AtomicLong next = new AtomicLong();
    Exchange.gather(rig.from(feed), rig.workspace, new Profile())
        .into(
            PipelineRig.sinkOf(
                batch -> {
                  assertThat(batch.rows()).isLessThanOrEqualTo(Batch.MAX_ROWS);
                  assertThat(batch.column(0).get(0).asLong())
                      .isEqualTo(next.getAndAdd(batch.rows()));
                }),
            new Profile());
    CompletableFuture<Void> done = rig.prepare(PipelineRig.THREADS).start();

    Buffer reused = feed.workspace().newBuffer();
    for (int i = 0; i < 200; i++) {
      assertThat(feed.put(numbers(20_000L * i, 20_000, reused))).isTrue();
    }
    feed.finish();
    feed.close();

    done.join();
    assertThat(next).hasValue(4_000_000);
  }

  @Test
  void inputThatBreaksOffCancelsThePipeline() {
    CompletableFuture<Void> done = start(_ -> {});
    feed.put(numbers(0, 10, feed.workspace().newBuffer()));

    feed.close();

    assertThatThrownBy(done::join).cause().hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
  }

  @Test
  void theProducersFailureIsThePipelines() {
    CompletableFuture<Void> done = start(_ -> {});

    feed.fail(new SheafException(ErrorCode.INVALID_INPUT, "Bad stream"));

    assertThatThrownBy(done::join).cause().hasMessage("Bad stream");
  }

  @Test
  void aFailedPipelineStopsTheProducerAndLeavesItsMemoryAlone() {
    CompletableFuture<Void> done =
        start(
                _ -> {
                  throw new SheafException(ErrorCode.INVALID_VALUE, "Bad value");
                })
            .whenComplete((_, _) -> rig.workspace.memory().close());
    Batch batch = numbers(0, 100, feed.workspace().newBuffer());

    assertThat(Stream.generate(() -> feed.put(batch)).limit(1000)).contains(false);

    assertThatThrownBy(done::join).cause().hasMessage("Bad value");
    assertThat(feed.workspace().memory().heldBytes()).isPositive();
  }

  @Test
  void aStatementThatEndsBeforeItStartsWakesAWaitingProducer() throws InterruptedException {
    AtomicBoolean taken = new AtomicBoolean(true);
    Batch tooMany = Batch.of(1000 * Batch.MAX_ROWS, List.of());
    Thread producer = Thread.ofPlatform().start(() -> taken.set(feed.put(tooMany)));
    while (producer.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }

    rig.workspace.memory().close();

    producer.join();
    assertThat(taken).isFalse();
  }

  private CompletableFuture<Void> start(Consumer<Batch> consumer) {
    rig.from(feed).into(PipelineRig.sinkOf(consumer), new Profile());
    return rig.prepare(PipelineRig.THREADS).start();
  }

  private static Batch numbers(long first, int count, Buffer buffer) {
    long address = buffer.reserve(8L * count);
    for (int row = 0; row < count; row++) {
      Memory.putLong(address + 8L * row, first + row);
    }
    return Batch.of(count, List.of(IntegerVector.unbounded(address, 8, count, null)));
  }
}
