package dev.sheaf.exec.pipeline;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ExecutionTest {
  private static final Batch ONE_ROW = Batch.of(1, List.of());

  private final PipelineRig rig = new PipelineRig();
  private final AtomicInteger openReaders = new AtomicInteger();

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void endlessQueriesOnEveryThreadDoNotStarveAnother() {
    List<Execution> hogs = new ArrayList<>();
    List<CompletableFuture<Void>> ends = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      PipelineGraph graph = new PipelineGraph();
      graph.from(endless(), new Profile()).into(PipelineRig.sinkOf(_ -> {}), new Profile());
      hogs.add(rig.pool.prepare(graph, PipelineRig.THREADS));
      ends.add(hogs.getLast().start());
    }
    // It is blocked until its first slice is over, so only the pool's threads can finish it.
    CompletableFuture<Void> gate = new CompletableFuture<>();
    rig.from(source(1, () -> gate.isDone() ? Source.Pull.FINISHED : new Source.Pull.Blocked(gate)))
        .into(PipelineRig.sinkOf(_ -> {}), new Profile());
    CompletableFuture<Void> done = rig.prepare(1).start();

    gate.complete(null);
    done.join();

    assertThat(ends).noneMatch(CompletableFuture::isDone);
    hogs.forEach(Execution::cancel);
    ends.forEach(end -> assertFails(end, ErrorCode.CANCELLED));
  }

  @Test
  void aTinyQueryNeedsNoOtherThread() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    rig.from(
            source(
                1,
                () -> {
                  threads.add(Thread.currentThread());
                  return Source.Pull.FINISHED;
                }))
        .into(PipelineRig.sinkOf(_ -> {}), new Profile());

    rig.prepare(PipelineRig.THREADS).run();

    assertThat(threads).containsExactly(Thread.currentThread());
  }

  @Test
  void opensNoMoreReadersThanItMayUseThreads() {
    rig.from(endless()).into(PipelineRig.sinkOf(_ -> {}), new Profile());
    Execution execution = rig.prepare(2);
    CompletableFuture<Void> done = execution.start();

    // The pool's threads open theirs when they are first given a turn.
    while (openReaders.get() < 2 && !done.isDone()) {
      Thread.onSpinWait();
    }
    int opened = openReaders.get();
    execution.cancel();

    assertFails(done, ErrorCode.CANCELLED);
    assertThat(opened).isEqualTo(2);
    assertThat(openReaders).hasValue(0);
  }

  @Test
  void cancellingBeforeTheStartRunsNothing() {
    rig.from(endless()).into(PipelineRig.sinkOf(_ -> {}), new Profile());
    Execution execution = rig.prepare(2);

    execution.cancel();

    assertFails(execution.start(), ErrorCode.CANCELLED);
    assertThat(openReaders).hasValue(0);
  }

  @Test
  void aBlockedQueryCanBeCancelledAndIsNotWokenLater() {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    AtomicInteger calls = new AtomicInteger();
    rig.from(
            source(
                1,
                () -> {
                  calls.incrementAndGet();
                  return new Source.Pull.Blocked(gate);
                }))
        .into(PipelineRig.sinkOf(_ -> {}), new Profile());
    Execution execution = rig.prepare(1);
    CompletableFuture<Void> done = execution.start();
    // On a busy machine the first slice of time may end before the source is asked.
    while (calls.get() == 0) {
      Thread.onSpinWait();
    }
    execution.cancel();
    assertFails(done, ErrorCode.CANCELLED);
    gate.complete(null);
    rig.pool.close();

    assertThat(calls).hasValue(1);
    assertThat(openReaders).hasValue(0);
  }

  @Test
  void aFailureCompletesOnlyOnceNoThreadIsAtWork() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> mayLeave = new CompletableFuture<>();
    Thread caller = Thread.currentThread();
    rig.from(endless())
        .into(
            PipelineRig.sinkOf(
                _ -> {
                  if (!Thread.currentThread().equals(caller)) {
                    entered.complete(null);
                    mayLeave.join();
                  }
                }),
            new Profile());
    Execution execution = rig.prepare(2);
    CompletableFuture<Void> done = execution.start();
    entered.join();

    execution.fail(new SheafException(ErrorCode.CONFLICT, "Stop"));
    boolean completedEarly = done.isDone();
    mayLeave.complete(null);

    assertFails(done, ErrorCode.CONFLICT);
    assertThat(completedEarly).isFalse();
  }

  enum Fault {
    OPEN,
    PUSH,
    WRITER_FINISH,
    SINK_FINISH
  }

  @ParameterizedTest
  @EnumSource
  void aFailureAnywhereClosesEveryReaderAndStartsNoLaterPipeline(Fault fault) {
    AtomicInteger batches = new AtomicInteger(1000);
    Source finite =
        source(
            4,
            () ->
                batches.decrementAndGet() < 0
                    ? Source.Pull.FINISHED
                    : new Source.Pull.Rows(ONE_ROW, 0));
    Pipeline failing = rig.from(finite).into(new FaultySink(fault), new Profile());
    AtomicBoolean laterRan = new AtomicBoolean();
    rig.graph
        .from(source(1, () -> new Source.Pull.Rows(ONE_ROW, 0)), new Profile(), failing)
        .into(PipelineRig.sinkOf(_ -> laterRan.set(true)), new Profile());

    assertFails(rig.prepare(PipelineRig.THREADS).start(), ErrorCode.INTERNAL);

    assertThat(openReaders).hasValue(0);
    assertThat(laterRan).isFalse();
  }

  @Test
  void anOperatorWithMoreOutputGetsTheSameInputAgain() {
    Operator twice =
        () -> {
          AtomicInteger calls = new AtomicInteger();
          return batch ->
              calls.incrementAndGet() % 2 == 1
                  ? new Operator.Step.MoreOutput(batch)
                  : new Operator.Step.NeedsInput(batch);
        };
    Profile last = new Profile();
    Flow rows = rig.series(100_000).through(twice, new Profile()).through(twice, last);

    assertThat(rig.collect(rows, PipelineRig.THREADS).size()).isEqualTo(400_000);
    assertThat(last.outputRows()).isEqualTo(400_000);
  }

  private Source endless() {
    return source(Integer.MAX_VALUE, () -> new Source.Pull.Rows(ONE_ROW, 0));
  }

  private Source source(int parallelism, Supplier<Source.Pull> pulls) {
    return PipelineRig.sourceOf(
        parallelism,
        () -> {
          openReaders.incrementAndGet();
          return new Source.Reader() {
            @Override
            public Source.Pull next() {
              return pulls.get();
            }

            @Override
            public void close() {
              openReaders.decrementAndGet();
            }
          };
        });
  }

  private static void assertFails(CompletableFuture<Void> done, ErrorCode code) {
    assertThatThrownBy(done::join).cause().hasFieldOrPropertyWithValue("code", code);
  }

  private static final class FaultySink implements Sink {
    private final Fault fault;
    private int opened;

    FaultySink(Fault fault) {
      this.fault = fault;
    }

    @Override
    public Writer open() {
      checkState(fault != Fault.OPEN || ++opened < 3);
      return new Writer() {
        @Override
        public Push push(Batch batch) {
          checkState(fault != Fault.PUSH);
          return Push.NEEDS_INPUT;
        }

        @Override
        public void finish() {
          checkState(fault != Fault.WRITER_FINISH);
        }
      };
    }

    @Override
    public void finish() {
      checkState(fault != Fault.SINK_FINISH);
    }
  }
}
