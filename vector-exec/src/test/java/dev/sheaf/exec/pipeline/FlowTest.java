package dev.sheaf.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.exchange.Exchange;
import dev.sheaf.exec.operator.LimitOperator;
import dev.sheaf.exec.operator.SeriesSource;
import dev.sheaf.exec.vector.RowWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FlowTest {
  private static final int THREADS = PipelineRig.THREADS;

  private final PipelineRig rig = new PipelineRig();

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void appendedFlowsKeepTheirOrder() {
    Flow rows = range(0, 300_000);
    for (long start = 300_000; start < 300_900; start += 3) {
      rows.append(range(start, 3));
    }
    rows.append(range(300_900, 200_000).onOneThread()).append(range(500_900, 0));

    assertThat(collect(rows)).isEqualTo(LongStream.range(0, 500_900).boxed().toList());
  }

  @Test
  void aFurtherSourceWaitsForEveryEarlierRowAndSkipsEarlierOperators() {
    AtomicLong passed = new AtomicLong();
    AtomicLong passedAtItsStart = new AtomicLong();
    Source series = new SeriesSource(400_000, 1, 200_000, rig.workspace);
    Source later =
        new Source() {
          @Override
          public int parallelism() {
            passedAtItsStart.set(passed.get());
            return series.parallelism();
          }

          @Override
          public Reader open() {
            return series.open();
          }
        };
    Profile last = new Profile();
    Flow rows =
        range(0, 400_000)
            .through(counting(passed), new Profile())
            .thenFrom(later, new Profile())
            .through(counting(new AtomicLong()), last);

    assertThat(collect(rows)).isEqualTo(LongStream.range(0, 600_000).boxed().toList());
    assertThat(passedAtItsStart).hasValue(400_000);
    assertThat(passed).hasValue(400_000);
    assertThat(last.outputRows()).isEqualTo(600_000);
  }

  @Test
  void aLimitCountsAcrossSourcesAndStopsOnlyThoseBeforeIt() {
    Flow limited =
        range(0, 3)
            .append(Exchange.gather(range(3, Long.MAX_VALUE / 2), rig.workspace, new Profile()))
            .append(Exchange.gather(range(0, Long.MAX_VALUE / 2), rig.workspace, new Profile()))
            .onOneThread()
            .through(new LimitOperator(new RowWindow(1, 4), rig.workspace), new Profile());

    assertThat(collect(limited.append(range(100, 2)))).containsExactly(1L, 2L, 3L, 4L, 100L, 101L);
  }

  @Test
  void aFurtherSourceIsNotReadOnceTheEarlierRowsWereCutShort() {
    Source unread =
        PipelineRig.sourceOf(
            THREADS,
            () ->
                () -> {
                  throw new AssertionError("It was read");
                });
    Flow rows =
        range(0, 10)
            .thenFrom(unread, new Profile())
            .through(new LimitOperator(new RowWindow(0, 2), rig.workspace), new Profile());

    assertThat(collect(rows)).containsExactly(0L, 1L);
  }

  @Test
  void aFlowWaitsForPrerequisitesThatWereAddedLater() {
    AtomicLong built = new AtomicLong();
    Flow probe = range(0, 5).append(range(5, 5));
    Pipeline build =
        range(0, 1_000_000)
            .into(PipelineRig.sinkOf(batch -> built.addAndGet(batch.rows())), new Profile());
    probe
        .after(build)
        .through(
            () -> {
              assertThat(built).hasValue(1_000_000);
              return Operator.Step.NeedsInput::new;
            },
            new Profile());

    assertThat(collect(probe)).hasSize(10);
  }

  @Test
  void eachRoundOfALoopEndsBeforeTheNextIsMade() {
    AtomicLong rows = new AtomicLong();
    List<Long> seen = new ArrayList<>();
    Task loop =
        rig.graph.repeat(
            () -> {
              if (seen.size() == 5_000) {
                return null;
              }
              seen.add(rows.get());
              PipelineGraph round = new PipelineGraph();
              round
                  .from(new SeriesSource(0, 1, 1, rig.workspace), new Profile())
                  .into(PipelineRig.sinkOf(batch -> rows.addAndGet(batch.rows())), new Profile());
              return round;
            });
    rig.graph.run(() -> seen.add(rows.get()), List.of(loop));
    rig.prepare(THREADS).run();

    assertThat(seen).isEqualTo(LongStream.rangeClosed(0, 5_000).boxed().toList());
  }

  @Test
  void aLongFirstStepDoesNotKeepOtherThreadsAway() {
    CyclicBarrier both = new CyclicBarrier(2);
    AtomicInteger met = new AtomicInteger();
    for (int i = 0; i < 2; i++) {
      Source.Reader meeting =
          () -> {
            try {
              both.await();
            } catch (InterruptedException | BrokenBarrierException e) {
              throw new IllegalStateException(e);
            }
            met.incrementAndGet();
            return Source.Pull.FINISHED;
          };
      rig.from(PipelineRig.sourceOf(1, () -> meeting))
          .into(PipelineRig.sinkOf(_ -> {}), new Profile());
    }
    rig.prepare(2).run();

    assertThat(met).hasValue(2);
  }

  private Flow range(long start, long count) {
    return rig.from(new SeriesSource(start, 1, count, rig.workspace));
  }

  private List<Long> collect(Flow flow) {
    return rig.collect(flow, THREADS).stream().map(row -> row.getFirst().asLong()).toList();
  }

  private static Operator counting(AtomicLong rows) {
    return () ->
        batch -> {
          rows.addAndGet(batch.rows());
          return new Operator.Step.NeedsInput(batch);
        };
  }
}
