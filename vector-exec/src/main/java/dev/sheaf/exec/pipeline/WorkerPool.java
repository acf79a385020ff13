package dev.sheaf.exec.pipeline;

import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// The threads that run every query of a node. Queries take turns on them.
public final class WorkerPool implements AutoCloseable {
  private final int threads;
  private final ThreadPoolExecutor executor;
  private final Lanes lanes;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("sheaf-worker-timer").daemon().factory());

  /// While several names have work, each gets of the threads' time in proportion to its weight.
  public record Share(String name, int weight) {
    static final Share DEFAULT = new Share("", 1024);
  }

  public WorkerPool(int threads) {
    this.threads = threads;
    this.executor =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("sheaf-worker-", 0).daemon().factory());
    this.lanes = new Lanes(executor, System::nanoTime);
  }

  public int threads() {
    return threads;
  }

  /// Whether every thread is at work.
  public boolean isSaturated() {
    return executor.getActiveCount() == threads;
  }

  /// An execution that has not started.
  ///
  /// @param maxThreads how many threads it may use at once
  public Execution prepare(PipelineGraph graph, int maxThreads) {
    return prepare(graph, maxThreads, Share.DEFAULT);
  }

  public Execution prepare(PipelineGraph graph, int maxThreads, Share share) {
    return new Execution(graph, lanes.of(share), timer, Math.clamp(maxThreads, 1, threads));
  }

  /// A crew whose helpers take turns with the queries.
  public Crew crew(int maxThreads) {
    return crew(maxThreads, Share.DEFAULT);
  }

  public Crew crew(int maxThreads, Share share) {
    return new Crew(lanes.of(share), threads, true).atMost(maxThreads);
  }

  /// Waits for the running executions: cancel them first.
  @Override
  public void close() {
    executor.close();
    timer.close();
  }
}
