package dev.sheaf.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

class LanesTest {
  private final Deque<Runnable> turns = new ArrayDeque<>();
  private final List<String> served = new ArrayList<>();

  /// Each task takes one tick.
  private final Lanes lanes = new Lanes(turns::add, served::size);

  @Test
  void aLaneThatWasIdleGoesBeforeALongQueueButSavesNothingUp() {
    for (int task = 0; task < 50; task++) {
      add("busy", 1);
    }
    run(10);
    for (int task = 0; task < 50; task++) {
      add("idle", 1);
    }
    run(90);
    assertThat(served.get(10)).isEqualTo("idle");
    assertThat(served.subList(10, 20)).filteredOn("busy"::equals).hasSizeBetween(4, 5);
  }

  @Test
  void lanesAreServedByTheirWeights() {
    for (int task = 0; task < 100; task++) {
      add("light", 1);
      add("heavy", 4);
    }
    run(100);
    assertThat(served).filteredOn("light"::equals).hasSize(20);
  }

  private void add(String name, int weight) {
    lanes.of(new WorkerPool.Share(name, weight)).execute(() -> served.add(name));
  }

  private void run(int count) {
    for (int turn = 0; turn < count; turn++) {
      turns.remove().run();
    }
  }
}
