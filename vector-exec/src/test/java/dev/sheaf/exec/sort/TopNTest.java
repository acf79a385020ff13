package dev.sheaf.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.RowsSource;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowWindow;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TopNTest {
  private static final List<DataType> PAIR = List.of(DataType.BIGINT, DataType.BIGINT);

  @Test
  void agreesWithASortWhetherOrNotTheScanObeysItsFilter() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      SortCase rows = SortCase.random(random, random.nextInt(1 << random.nextInt(1, 14)));
      RowWindow window =
          new RowWindow(
              random.nextBoolean() ? 0 : random.nextInt(100),
              seed % 50 == 0 ? Long.MAX_VALUE : random.nextInt(1 << random.nextInt(1, 11)));
      int first = rows.keys().getFirst().column();
      RuntimeFilter filter =
          new RuntimeFilter(first, rows.types().get(first), RuntimeFilter.Preference.NONE);
      try (PipelineRig rig =
          new PipelineRig(1L << 30, seed % 3 == 0 ? Kernels.PLAIN : Kernels.SIMD)) {
        if (seed % 4 == 0) {
          rig.workspace.memory().spillAbove(1 << random.nextInt(20));
        }
        Flow input = rig.from(new RowsSource(rows.types(), rows.rows(), random, rig.workspace));
        if (random.nextBoolean()) {
          input.through(obeying(filter, rig.workspace), new Profile());
        }
        Flow top =
            TopN.add(
                input, rows.types(), rows.keys(), window, filter, rig.workspace, new Profile());
        rows.assertIsWindow(rig.collect(top, 1 + random.nextInt(PipelineRig.THREADS)), window);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
  }

  @Test
  void keepsMoreRowsThanTheBudgetHolds() {
    try (PipelineRig rig = new PipelineRig(8 << 20, Kernels.SIMD)) {
      List<SortKey> keys = List.of(new SortKey(0, true, false));
      List<DataType> types = List.of(DataType.BIGINT);
      RowWindow window = new RowWindow(999_999, 1);
      Flow top =
          TopN.add(rig.series(3_000_000), types, keys, window, null, rig.workspace, new Profile());
      assertThat(rig.collect(top, PipelineRig.THREADS))
          .containsExactly(List.of(Value.of(2_000_000)));
    }
  }

  @Test
  void readsOtherColumnsOnlyForRowsThatItKeeps() {
    try (PipelineRig rig = new PipelineRig()) {
      AtomicLong valuesRead = new AtomicLong();
      Flow input =
          rig.series(1_000_000)
              .through(
                  () -> batch -> new Operator.Step.NeedsInput(new CostlyCopy(batch, valuesRead)),
                  new Profile());
      List<SortKey> keys = List.of(SortKey.ascending(0));
      Flow top =
          TopN.add(input, PAIR, keys, new RowWindow(0, 10), null, rig.workspace, new Profile());

      assertThat(rig.collect(top, 1))
          .hasSize(10)
          .last()
          .isEqualTo(List.of(Value.of(9), Value.of(9)));
      assertThat(valuesRead).hasValue(10);
    }
  }

  @Test
  void publishesABoundThatLetsTiesPassOnlyIfALaterKeyCanBreakThem() {
    SortKey descending = new SortKey(0, true, false);

    assertThat(publishedBy(List.of(descending)))
        .isEqualTo(Domain.of(Range.above(Value.of(97), false)));
    assertThat(publishedBy(List.of(descending, descending)))
        .isEqualTo(Domain.of(Range.above(Value.of(97), true)));
    assertThat(publishedBy(List.of(SortKey.ascending(0))))
        .isEqualTo(Domain.of(Range.below(Value.of(2), false)).withNull(true));
  }

  private static Domain publishedBy(List<SortKey> keys) {
    try (PipelineRig rig = new PipelineRig()) {
      RuntimeFilter filter = new RuntimeFilter(0, DataType.BIGINT, RuntimeFilter.Preference.NONE);
      List<DataType> types = List.of(DataType.BIGINT);
      RowWindow three = new RowWindow(0, 3);
      rig.collect(
          TopN.add(rig.series(100), types, keys, three, filter, rig.workspace, new Profile()), 1);
      return filter.domain();
    }
  }

  private static Operator obeying(RuntimeFilter filter, Workspace workspace) {
    return () -> {
      SelectedBatch selected = new SelectedBatch(workspace);
      return batch -> {
        long[] mask = new long[Bits.words(batch.rows())];
        for (int row = 0; row < batch.rows(); row++) {
          if (filter.domain().contains(batch.column(filter.columnId()).get(row))) {
            Bits.set(mask, row);
          }
        }
        return new Operator.Step.NeedsInput(selected.select(batch, mask));
      };
    };
  }

  /// A batch's one column, and a lazy copy of it that counts the values asked for.
  private record CostlyCopy(Batch input, AtomicLong valuesRead) implements Batch {
    @Override
    public int rows() {
      return input.rows();
    }

    @Override
    public int columnCount() {
      return 2;
    }

    @Override
    public Vector column(int index) {
      valuesRead.addAndGet(index == 1 ? rows() : 0);
      return input.column(0);
    }

    @Override
    public Vector column(int index, Selection selection, VectorBuffer into) {
      valuesRead.addAndGet(index == 1 ? selection.count() : 0);
      return input.column(0, selection, into);
    }
  }
}
