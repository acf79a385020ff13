package dev.sheaf.perf.run;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// What an engine takes of the machine.
final class Footprint {
  private Footprint() {}

  static long bytesOnDisk(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).map(Path::toFile).mapToLong(File::length).sum();
    }
  }

  /// The most that the process has ever had resident, or 0 where the system does not tell.
  static long peakResidentBytes(ProcessHandle process) throws IOException {
    return procField(process.pid() + "/status", "VmHWM")
        .map(kibibytes -> 1024 * Long.parseLong(kibibytes.replace(" kB", "")))
        .orElse(0L);
  }

  /// Waits until the processes use no CPU for a while, or for three minutes at most. An engine's
  /// background work, such as its JIT, would otherwise be charged to the one whose turn it is.
  static void awaitQuiet(List<ProcessHandle> processes, Duration quiet) {
    Duration before = null;
    for (long turn = 0; turn < Duration.ofMinutes(3).dividedBy(quiet); turn++) {
      Duration used =
          processes.stream().map(Footprint::cpuTime).reduce(Duration.ZERO, Duration::plus);
      if (used.equals(before)) {
        return;
      }
      before = used;
      Uninterruptibles.sleepUninterruptibly(quiet);
    }
  }

  /// Waits until the process all but stops using the CPU for a while: its background work is done.
  static void awaitIdle(ProcessHandle process, Duration quiet) {
    Duration before;
    Duration used = cpuTime(process);
    do {
      before = used;
      Uninterruptibles.sleepUninterruptibly(quiet);
      used = cpuTime(process);
    } while (used.minus(before).compareTo(quiet.dividedBy(20)) > 0);
  }

  /// Has the system forget the pages of a folder's files, so that they are next read from the disk.
  static void dropFromSystemCache(Path folder) throws IOException, InterruptedException {
    Process find =
        new ProcessBuilder(
                "find",
                folder.toString(),
                "-type",
                "f",
                "-exec",
                "dd",
                "if={}",
                "iflag=nocache",
                "count=0",
                "status=none",
                ";")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    checkState(find.waitFor() == 0, "The system's cache was not dropped");
  }

  static Duration cpuTime(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }

  /// A `name: value` line of a file under Linux's /proc.
  static Optional<String> procField(String file, String name) throws IOException {
    Path path = Path.of("/proc", file);
    if (!Files.exists(path)) {
      return Optional.empty();
    }
    return Files.readAllLines(path).stream()
        .filter(line -> line.startsWith(name))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst();
  }
}
