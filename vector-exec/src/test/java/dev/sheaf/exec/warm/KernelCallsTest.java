package dev.sheaf.exec.warm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.vector.Batch;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class KernelCallsTest {
  @Test
  void everyKernelHasACallThatRuns() {
    Set<String> kernels = new TreeSet<>();
    for (Method family : Kernels.class.getDeclaredMethods()) {
      if (!family.getReturnType().getSimpleName().startsWith("Plain")) {
        continue;
      }
      for (Method method : family.getReturnType().getDeclaredMethods()) {
        int modifiers = method.getModifiers();
        if (Modifier.isPublic(modifiers)
            && !Modifier.isStatic(modifiers)
            && method.getParameterCount() > 0) {
          kernels.add(family.getName() + "." + method.getName());
        }
      }
    }
    try (Workbench bench = new Workbench(Batch.MAX_ROWS)) {
      Map<String, Runnable> calls = new KernelCalls(Kernels.SIMD, bench).byName();
      calls.values().forEach(Runnable::run);

      assertThat(calls.keySet()).map(name -> name.replaceAll("/.*", "")).containsAll(kernels);
    }
  }

  @Test
  void bestIsPlainUntilTheWarmUpHasEnded() throws InterruptedException {
    Semaphore turns = new Semaphore(0);
    Thread warmUp = KernelWarmUp.start(turns::acquireUninterruptibly);
    assertThat(Kernels.BEST.move()).isSameAs(Kernels.PLAIN.move());

    turns.release(Integer.MAX_VALUE);
    warmUp.join();
    assertThat(Kernels.BEST.move()).isSameAs(Kernels.SIMD.move());
  }
}
