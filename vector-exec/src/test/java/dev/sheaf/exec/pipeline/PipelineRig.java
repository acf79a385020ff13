package dev.sheaf.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.exchange.Exchange;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.operator.SeriesSource;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// A pool, a budget and one statement's graph. Closing it checks that no memory is left on loan.
public final class PipelineRig implements AutoCloseable {
  public static final int THREADS = 4;

  public final MemoryBudget budget;
  public final WorkerPool pool = new WorkerPool(THREADS);
  public final PipelineGraph graph = new PipelineGraph();
  public final Workspace workspace;

  public PipelineRig() {
    this(1L << 30, Kernels.SIMD);
  }

  public PipelineRig(long budgetBytes, Kernels kernels) {
    this.budget = new MemoryBudget(budgetBytes);
    this.workspace = new Workspace(budget.newScope(), kernels);
  }

  public Flow from(Source source) {
    return graph.from(source, new Profile());
  }

  public Flow series(long count) {
    return from(new SeriesSource(0, 1, count, workspace));
  }

  public Execution prepare(int threads) {
    return pool.prepare(graph, threads);
  }

  /// Runs the graph, and returns the rows of `flow` in morsel order.
  public List<List<Value>> collect(Flow flow, int threads) {
    List<List<Value>> rows = new ArrayList<>();
    drain(
        flow,
        threads,
        batch -> {
          List<Vector> columns =
              IntStream.range(0, batch.columnCount()).mapToObj(batch::column).toList();
          for (int row = 0; row < batch.rows(); row++) {
            int at = row;
            rows.add(columns.stream().map(column -> column.get(at)).toList());
          }
        });
    return rows;
  }

  /// Runs the graph, and hands over the batches of `flow` in morsel order.
  public void drain(Flow flow, int threads, Consumer<Batch> consumer) {
    Exchange.gather(flow, workspace, new Profile()).into(sinkOf(consumer), new Profile());
    prepare(threads).run();
  }

  public static Sink sinkOf(Consumer<Batch> consumer) {
    return () ->
        batch -> {
          consumer.accept(batch);
          return Sink.Push.NEEDS_INPUT;
        };
  }

  public static Source sourceOf(int parallelism, Supplier<Source.Reader> readers) {
    return new Source() {
      @Override
      public int parallelism() {
        return parallelism;
      }

      @Override
      public Reader open() {
        return readers.get();
      }
    };
  }

  @Override
  public void close() {
    pool.close();
    workspace.memory().close();
    assertThat(budget.used()).as("bytes still on loan").isZero();
    budget.close();
  }
}
