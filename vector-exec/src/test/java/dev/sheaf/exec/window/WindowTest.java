package dev.sheaf.exec.window;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.RowsSource;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class WindowTest {
  private static final List<DataType> BIGINT = List.of(DataType.BIGINT);
  private static final List<SortKey> ASCENDING = List.of(SortKey.ascending(0));
  private static final long NO_LIMIT = Long.MAX_VALUE;

  @Test
  void agreesWithTheModel() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      check(
          random, random.nextInt(1 << random.nextInt(1, seed % 10 == 0 ? 11 : 8)), NO_LIMIT, seed);
    }
  }

  /// With so little memory, a partition is in many parts of a few rows each.
  @Test
  void agreesWithTheModelWhenSpilling() {
    for (int seed = 200; seed < 450; seed++) {
      Random random = new Random(seed);
      int count = random.nextInt(1 << random.nextInt(1, seed % 10 == 0 ? 11 : 8));
      check(random, count, 1 << random.nextInt(20), seed);
    }
  }

  @Test
  void agreesWithTheModelOverManyPages() {
    for (int seed = 0; seed < 6; seed++) {
      long spillAbove = new long[] {NO_LIMIT, 40 << 20, 4 << 20}[seed % 3];
      check(new Random(seed), 30_000, spillAbove, seed);
    }
  }

  @Test
  void aLimitKeepsEveryRowWithinIt() {
    List<WindowFunction> rankings =
        List.of(WindowFunction.ROW_NUMBER, WindowFunction.RANK, WindowFunction.DENSE_RANK);
    long dropped = 0;
    for (int seed = 0; seed < 36; seed++) {
      Random random = new Random(seed);
      WindowCase window =
          WindowCase.random(random, seed % 4 == 0 ? 15_000 : 300, true)
              .withCalls(rankings.stream().map(WindowCase::ranking).toList());
      PartitionLimit limit = new PartitionLimit(rankings.get(seed % 3), 1 + random.nextInt(9));
      int ranking = window.types().size() + seed % 3;
      Function<List<List<Value>>, List<List<Value>>> within =
          rows ->
              rows.stream()
                  .filter(row -> row.get(ranking).asLong() <= limit.count())
                  .map(row -> withoutPayload(window, row))
                  .toList();
      List<List<Value>> all = run(window, null, random, NO_LIMIT);
      List<List<Value>> best = run(window, limit, random, seed % 4 == 0 ? NO_LIMIT : 1 << 18);
      assertThat(within.apply(best)).as("seed %d", seed).isEqualTo(within.apply(all));
      dropped += all.size() - best.size();
    }
    assertThat(dropped).isGreaterThan(50_000);
  }

  @Test
  void onePartitionMayBeLargerThanTheBudget() {
    long count = 3_000_000;
    long reach = 1_000_000;
    Frame.Bound back = new Frame.Bound.Offset(BigDecimal.valueOf(reach), null, true);
    Frame sliding = new Frame(Frame.Unit.RANGE, back, new Frame.Bound.CurrentRow());
    List<WindowCall> calls =
        List.of(
            WindowCase.aggregate(AggregateFunction.SUM, 0, DataType.BIGINT, sliding),
            new WindowCall.Positional(
                WindowFunction.FIRST_VALUE, List.of(0), false, sliding, DataType.BIGINT),
            WindowCase.ranking(WindowFunction.DENSE_RANK));
    try (PipelineRig rig = new PipelineRig(12 << 20, Kernels.SIMD)) {
      Profile profile = new Profile();
      Flow window =
          Window.add(
              rig.series(count), BIGINT, List.of(), ASCENDING, calls, null, rig.workspace, profile);
      LongAdder seen = new LongAdder();
      Consumer<Batch> checker =
          batch -> {
            for (int row = 0; row < batch.rows(); row++) {
              long value = ((IntegerVector) batch.column(0)).getLong(row);
              long first = Math.max(0, value - reach);
              long sum = (first + value) * (value - first + 1) / 2;
              checkState(((IntegerVector) batch.column(1)).getLong(row) == sum);
              checkState(((IntegerVector) batch.column(2)).getLong(row) == first);
              checkState(((IntegerVector) batch.column(3)).getLong(row) == value + 1);
            }
            seen.add(batch.rows());
          };
      window.into(PipelineRig.sinkOf(checker), new Profile());
      rig.prepare(PipelineRig.THREADS).run();
      assertThat(seen.sum()).isEqualTo(count);
      assertThat(profile.counters().get(Spill.SPILLED_BYTES)).isGreaterThan(rig.budget.limit());
    }
  }

  @Test
  void aLongFrameOfAGrowingStateIsFoldedOverManyCalls() {
    int count = 300_000;
    Frame whole =
        new Frame(Frame.Unit.ROWS, new Frame.Bound.Unbounded(), new Frame.Bound.Unbounded());
    AggregateCall median =
        new AggregateCall(
            AggregateFunction.PERCENTILE_DISC,
            List.of(0),
            List.of(Value.of(0.5)),
            false,
            AggregateCall.NO_FILTER,
            List.of(),
            DataType.BIGINT);
    List<WindowCall> calls = List.of(new WindowCall.Aggregate(median, whole));
    try (PipelineRig rig = new PipelineRig()) {
      Flow window =
          Window.add(
              rig.series(count + 1),
              BIGINT,
              List.of(),
              List.of(),
              calls,
              null,
              rig.workspace,
              new Profile());
      List<List<Value>> rows = rig.collect(window, PipelineRig.THREADS);
      assertThat(rows.stream().map(List::getFirst).distinct().count()).isEqualTo(count + 1);
      assertThat(rows.stream().map(List::getLast).distinct()).containsExactly(Value.of(count / 2));
    }
  }

  /// The keys and the rankings, which are the same however ties are broken.
  private static List<Value> withoutPayload(WindowCase window, List<Value> row) {
    return Stream.of(
            window.partition().stream().map(row::get),
            window.order().stream()
                .map(key -> row.get(key.column()))
                .map(key -> key instanceof Value.Real(double real) ? Value.of(real + 0.0) : key),
            row.stream().skip(window.types().size()))
        .flatMap(values -> values)
        .toList();
  }

  private static void check(Random random, int count, long spillAbove, int seed) {
    boolean large = count > 2000;
    WindowCase window = WindowCase.random(random, count, large);
    try {
      List<List<Value>> output = run(window, null, random, spillAbove);
      int width = window.types().size();
      assertThat(
              output.stream()
                  .sorted(Comparator.comparing(row -> row.get(WindowCase.ID)))
                  .map(row -> row.subList(0, width))
                  .toList())
          .isEqualTo(window.rows());
      Map<List<Value>, List<List<Value>>> partitions =
          output.stream()
              .sorted(Comparator.comparing(row -> row.get(width)))
              .collect(
                  Collectors.groupingBy(row -> window.partition().stream().map(row::get).toList()));
      for (List<List<Value>> rows : partitions.values()) {
        WindowModel model = new WindowModel(window, rows);
        for (int row = 0; row < rows.size(); row += large ? 1 + random.nextInt(3000) : 1) {
          for (int call = 0; call < window.calls().size(); call++) {
            Value expected = model.valueOf(window.calls().get(call), row);
            Value actual = rows.get(row).get(width + call);
            if (!actual.equals(expected)) {
              throw new AssertionError(
                  "%s by %s is %s in row %d, not %s"
                      .formatted(window.calls().get(call), window.order(), actual, row, expected));
            }
          }
        }
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("seed " + seed, e);
    }
  }

  private static List<List<Value>> run(
      WindowCase window, @Nullable PartitionLimit limit, Random random, long spillAbove) {
    Kernels kernels = random.nextBoolean() ? Kernels.SIMD : Kernels.PLAIN;
    try (PipelineRig rig = new PipelineRig(1L << 30, kernels)) {
      rig.workspace.memory().spillAbove(spillAbove);
      Flow output =
          Window.add(
              rig.from(new RowsSource(window.types(), window.rows(), random, rig.workspace)),
              window.types(),
              window.partition(),
              window.order(),
              window.calls(),
              limit,
              rig.workspace,
              new Profile());
      return rig.collect(output, 1 + random.nextInt(PipelineRig.THREADS));
    }
  }
}
