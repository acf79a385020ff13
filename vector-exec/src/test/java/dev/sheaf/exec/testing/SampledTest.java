package dev.sheaf.exec.testing;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;

/// Properties that draw their cases from [Samples]. A failure shows the seed that repeats it.
@PropertyDefaults(tries = 300, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
public abstract class SampledTest {
  private final List<Samples> open = new ArrayList<>();

  protected final Samples samples(long seed) {
    open.add(new Samples(seed));
    return open.getLast();
  }

  @AfterTry
  final void releaseSamples() {
    open.forEach(Samples::close);
    open.clear();
  }
}
