package dev.sheaf.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A short run without Jazzer, which `bin/fuzz` adds.
class FuzzTargetsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"sql", "segment", "log"})
  void changedBytesAreAcceptedOrClearlyRefused(String name) throws IOException {
    Random random = new Random(1);
    try (FuzzTarget target = FuzzTarget.named(name, folder)) {
      List<byte[]> seeds = target.seeds();
      int accepted = 0;
      for (int run = 0; run < 2000; run++) {
        byte[] input = seeds.get(random.nextInt(seeds.size())).clone();
        for (int change = 0; change < run % 4; change++) {
          input[random.nextInt(input.length)] = input[random.nextInt(input.length)];
        }
        accepted += target.accepts(input) ? 1 : 0;
      }
      assertThat(accepted).isBetween(100, 1900);
    }
  }
}
