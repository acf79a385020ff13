package dev.sheaf.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.PipelineGraph;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.WorkerPool;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Groups that take several times the budget come through it.
class AggregationSpillTest {
  private static final int BUDGET = 48 << 20;
  private static final int BATCHES = 512;

  @ParameterizedTest
  @ValueSource(strings = {"sum", "max", "percentile_disc", "multi_distinct_sum"})
  void millionsOfGroups(String function) {
    // Two rows for each group, far apart.
    assertCompletes(function, BATCHES * Batch.MAX_ROWS / 2);
  }

  @Test
  void aFewLargeGroups() {
    assertCompletes("percentile_disc", 64);
  }

  /// The rows are the numbers below some power of two, by their remainder.
  private static void assertCompletes(String function, int groups) {
    long rows = (long) BATCHES * Batch.MAX_ROWS;
    List<Expression> arguments =
        new ArrayList<>(List.of(new Expression.Column(1, DataType.BIGINT)));
    if (function.equals("percentile_disc")) {
      arguments.add(Expressions.literal(1));
    }
    BoundAggregate bound =
        AggregateFunction.named(function)
            .orElseThrow()
            .bind(arguments, false, null, StatementTime.EPOCH);
    AggregateCall call =
        new AggregateCall(
            bound.function(),
            List.of(1),
            bound.parameters(),
            bound.distinct(),
            AggregateCall.NO_FILTER,
            List.of(),
            bound.type());
    LongAdder found = new LongAdder();
    LongAdder total = new LongAdder();
    try (MemoryBudget budget = new MemoryBudget(BUDGET);
        MemoryScope memory = budget.newScope();
        WorkerPool pool = new WorkerPool(2)) {
      Workspace workspace = new Workspace(memory, Kernels.SIMD);
      PipelineGraph graph = new PipelineGraph();
      Flow input = graph.from(numbers(groups, workspace), new Profile());
      Sink checker =
          () ->
              batch -> {
                IntegerVector results = (IntegerVector) batch.column(1);
                found.add(batch.rows());
                total.add(IntStream.range(0, batch.rows()).mapToLong(results::getLong).sum());
                return Sink.Push.NEEDS_INPUT;
              };
      Aggregation.add(
              input,
              List.of(0),
              List.of(call),
              List.of(DataType.BIGINT, DataType.BIGINT),
              workspace,
              new Profile())
          .into(checker, new Profile());
      pool.prepare(graph, 2).run();

      assertThat(memory.spillFile().writtenBytes()).isPositive();
      assertThat(memory.heldBytes()).as("what is left").isLessThan(BUDGET / 16);
    }
    long first = function.endsWith("sum") ? 0 : rows - groups;
    assertThat(found.sum()).isEqualTo(groups);
    assertThat(total.sum()).isEqualTo(LongStream.range(first, rows).sum());
  }

  private static Source numbers(int groups, Workspace workspace) {
    AtomicInteger next = new AtomicInteger();
    return new Source() {
      @Override
      public int parallelism() {
        return BATCHES;
      }

      @Override
      public Reader open() {
        int count = Batch.MAX_ROWS;
        long keys = workspace.newBuffer().reserve(8L * count);
        long values = workspace.newBuffer().reserve(8L * count);
        return () -> {
          long batch = next.getAndIncrement();
          if (batch >= BATCHES) {
            return Pull.FINISHED;
          }
          for (int row = 0; row < count; row++) {
            Memory.putLong(keys + 8L * row, (batch * count + row) % groups * 1_000_003);
            Memory.putLong(values + 8L * row, batch * count + row);
          }
          List<Vector> columns =
              List.of(
                  IntegerVector.unbounded(keys, Long.BYTES, count, null),
                  IntegerVector.unbounded(values, Long.BYTES, count, null));
          return new Pull.Rows(Batch.of(count, columns), batch);
        };
      }
    };
  }
}
