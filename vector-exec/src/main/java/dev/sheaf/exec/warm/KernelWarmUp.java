package dev.sheaf.exec.warm;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.sheaf.exec.kernel.Kernels;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/// Has the JIT compile every SIMD kernel on a few rows. Until it is compiled, SIMD code is a
/// hundred times slower than plain code, so [Kernels#BEST] is plain meanwhile.
public final class KernelWarmUp {
  /// A block of packed values, and some left over for the kernels' tails.
  private static final int ROWS = 512 + 5;

  /// Enough, given the thresholds in `bin/jvm.options`, which also have a call wait for its
  /// compiler.
  private static final int CALLS = 300;

  private static final AtomicBoolean HAS_STARTED = new AtomicBoolean();

  private KernelWarmUp() {}

  /// Returns at once.
  ///
  /// @param pause runs before each kernel, and may wait to let other work go first
  public static Thread start(Runnable pause) {
    Kernels.BEST.become(Kernels.PLAIN);
    return Thread.ofPlatform().daemon().name("kernel-warm-up").start(() -> run(pause));
  }

  /// For a process that may start any number of nodes.
  public static void startOnce() {
    if (!HAS_STARTED.getAndSet(true)) {
      var _ = start(() -> {});
    }
  }

  private static void run(Runnable pause) {
    pause.run();
    if (!hasOptimizingCompiler()) {
      return;
    }
    try (Workbench bench = new Workbench(ROWS)) {
      for (Runnable call : new KernelCalls(Kernels.SIMD, bench).byName().values()) {
        pause.run();
        for (int i = 0; i < CALLS; i++) {
          call.run();
        }
      }
    } finally {
      Kernels.BEST.become(Kernels.SIMD);
    }
  }

  /// No other compiler turns the Vector API into vector instructions.
  private static boolean hasOptimizingCompiler() {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return jvm.getVMOption("TieredStopAtLevel").getValue().equals("4");
  }
}
