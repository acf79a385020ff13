package dev.sheaf.exec.sort;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.operator.SeriesSource;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.RowsSource;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RowWindow;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SortTest {
  private static final List<DataType> BIGINT = List.of(DataType.BIGINT);

  @Test
  void sortsAnyKeysOnAnyNumberOfThreads() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      check(random, random.nextInt(1 << random.nextInt(1, 13)), 1L << 30, seed);
    }
  }

  @Test
  void mergesManyRunsInManyMorsels() {
    for (int seed = 0; seed < 8; seed++) {
      check(new Random(seed), 80_000, (seed < 4 ? 24 : 2) << 20, seed);
    }
  }

  @Test
  void equalKeysAreStillSplitIntoMorsels() {
    try (PipelineRig rig = new PipelineRig()) {
      Flow ones = rig.from(new SeriesSource(1, 0, 2_000_000, rig.workspace));
      Map<Long, Integer> rowsByMorsel = new ConcurrentHashMap<>();
      sort(rig, ones, false).into(() -> countingWriter(rowsByMorsel), new Profile());

      rig.prepare(PipelineRig.THREADS).run();

      assertThat(rowsByMorsel.values()).allMatch(rows -> rows < 150_000);
      assertThat(rowsByMorsel.values().stream().mapToInt(rows -> rows).sum()).isEqualTo(2_000_000);
    }
  }

  @Test
  void reversesMillionsOfRows() {
    try (PipelineRig rig = new PipelineRig()) {
      assertCountsDown(rig, sort(rig, rig.series(3_000_000), true), 3_000_000);
      assertThat(rig.workspace.memory().spillFile().writtenBytes()).isZero();
    }
  }

  @Test
  void sortsAnyKeysWhenEverythingIsSpilled() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      check(random, random.nextInt(1 << random.nextInt(1, 13)), 1 << random.nextInt(20), seed);
    }
  }

  @Test
  void sortsFarMoreThanTheBudgetInSeveralPasses() {
    try (PipelineRig rig = new PipelineRig(8 << 20, Kernels.SIMD)) {
      int count = 4_000_000;
      Profile profile = new Profile();
      List<SortKey> keys = List.of(new SortKey(0, true, false));
      Flow sorted =
          Sort.add(rig.series(count), BIGINT, keys, RowWindow.ALL, rig.workspace, profile);
      assertCountsDown(rig, sorted, count);
      assertThat(profile.counters().get(Spill.SPILLED_BYTES))
          .isGreaterThan(2L * Integer.BYTES * count);
    }
  }

  private static void assertCountsDown(PipelineRig rig, Flow flow, int count) {
    AtomicLong next = new AtomicLong(count);
    rig.drain(
        flow,
        PipelineRig.THREADS,
        batch -> {
          IntegerVector values = (IntegerVector) batch.column(0);
          for (int row = 0; row < batch.rows(); row++) {
            checkState(values.getLong(row) == next.decrementAndGet());
          }
        });
    assertThat(next).hasValue(0);
  }

  private static Flow sort(PipelineRig rig, Flow input, boolean descending) {
    List<SortKey> keys = List.of(new SortKey(0, descending, false));
    return Sort.add(input, BIGINT, keys, RowWindow.ALL, rig.workspace, new Profile());
  }

  private static Sink.Writer countingWriter(Map<Long, Integer> rowsByMorsel) {
    return new Sink.Writer() {
      private long morsel;

      @Override
      public void advanceTo(long next) {
        morsel = next;
      }

      @Override
      public Sink.Push push(Batch batch) {
        rowsByMorsel.merge(morsel, batch.rows(), Integer::sum);
        return Sink.Push.NEEDS_INPUT;
      }
    };
  }

  private static void check(Random random, int count, long spillAbove, int seed) {
    SortCase rows = SortCase.random(random, count);
    RowWindow window =
        random.nextBoolean()
            ? RowWindow.ALL
            : new RowWindow(random.nextInt(count + 2), random.nextInt(count + 2));
    try (PipelineRig rig =
        new PipelineRig(1L << 30, seed % 2 == 0 ? Kernels.SIMD : Kernels.PLAIN)) {
      rig.workspace.memory().spillAbove(spillAbove);
      Flow input = rig.from(new RowsSource(rows.types(), rows.rows(), random, rig.workspace));
      Flow sorted =
          Sort.add(input, rows.types(), rows.keys(), window, rig.workspace, new Profile());
      rows.assertIsWindow(rig.collect(sorted, 1 + random.nextInt(PipelineRig.THREADS)), window);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("seed " + seed, e);
    }
  }
}
