package dev.sheaf.server.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// What Jazzer calls, when `bin/fuzz` runs it. The arguments are a target's name and a folder.
public final class Fuzzer {
  private static FuzzTarget target;

  private Fuzzer() {}

  public static void fuzzerInitialize(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[1]);
    target = FuzzTarget.named(arguments[0], Files.createTempDirectory(folder, "data"));
    int number = 0;
    for (byte[] seed : target.seeds()) {
      Files.write(folder.resolve("corpus/seed-" + number++), seed);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    var _ = target.accepts(input);
  }
}
