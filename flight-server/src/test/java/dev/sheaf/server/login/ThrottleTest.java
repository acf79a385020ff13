package dev.sheaf.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Ticker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private long nanos;

  @Test
  void theWaitDoublesUpToItsLimit() {
    Throttle throttle =
        new Throttle(
            new Ticker() {
              @Override
              public long read() {
                return nanos;
              }
            });
    Throttle.Guesser guesser = new Throttle.Guesser("10.0.0.1", "ann");
    List<Integer> waits = new ArrayList<>();
    while (waits.size() < 15) {
      throttle.fail(guesser);
      int seconds = 0;
      for (; catchThrowable(() -> throttle.check(guesser)) != null; seconds++) {
        nanos += 1_000_000_000;
      }
      waits.add(seconds);
    }
    assertThat(waits).containsExactly(0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300);
  }
}
