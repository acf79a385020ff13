package dev.sheaf.perf.kernel;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.warm.KernelCalls;
import dev.sheaf.exec.warm.Workbench;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/// Times one of [KernelCalls], on one of the twins.
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class KernelBenchmark {
  /// The JIT goes by counts, which a short warm-up on a slow machine would not reach.
  private static final int CALLS_TO_COMPILE = 2000;

  @Param("reduce.sum/4")
  public String kernel = "";

  @Param({"false", "true"})
  public boolean simd;

  private final Workbench bench = new Workbench(Batch.MAX_ROWS);
  private Runnable call = () -> {};

  public KernelBenchmark() {}

  @Setup
  public void choose() {
    KernelCalls calls = new KernelCalls(simd ? Kernels.SIMD : Kernels.PLAIN, bench);
    call = requireNonNull(calls.byName().get(kernel), kernel);
    for (int i = 0; i < CALLS_TO_COMPILE; i++) {
      call.run();
    }
  }

  @Benchmark
  public void batch() {
    call.run();
  }

  @TearDown
  public void release() {
    bench.close();
  }
}
