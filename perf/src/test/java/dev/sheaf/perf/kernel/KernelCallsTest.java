package dev.sheaf.perf.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Kernels;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class KernelCallsTest {
  @Test
  void everyKernelHasABenchmarkThatRuns() {
    Set<String> kernels = new TreeSet<>();
    for (RecordComponent family : Kernels.class.getRecordComponents()) {
      for (Method method : family.getType().getDeclaredMethods()) {
        int modifiers = method.getModifiers();
        if (Modifier.isPublic(modifiers)
            && !Modifier.isStatic(modifiers)
            && method.getParameterCount() > 0) {
          kernels.add(family.getName() + "." + method.getName());
        }
      }
    }
    try (Workbench bench = new Workbench()) {
      Map<String, Runnable> calls = new KernelCalls(Kernels.SIMD, bench).byName();
      calls.values().forEach(Runnable::run);

      assertThat(calls.keySet()).map(name -> name.replaceAll("/.*", "")).containsAll(kernels);
    }
  }
}
