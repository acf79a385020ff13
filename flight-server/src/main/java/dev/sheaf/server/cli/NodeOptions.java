package dev.sheaf.server.cli;

import com.google.common.base.Strings;
import com.sun.management.OperatingSystemMXBean;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.node.NodeConfig;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of a node that runs in this process.
final class NodeOptions {
  static final Path DEFAULT_FOLDER = Path.of("sheaf-data");
  static final String PASSWORD_VARIABLE = "SHEAF_PASSWORD";

  /// About what the JVM's code and heap, and what `malloc` keeps, come to in a busy node.
  private static final long JVM_BYTES = 384 << 20;

  /// A smaller budget is never cut for the JVM's sake, since little could be done with the rest.
  private static final long LEAST_CUT_BUDGET = 256 << 20;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder (default: ./sheaf-data).")
  private @Nullable Path data;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = MemorySize.class,
      description = "The memory that the process may use, such as 8g (default: 60%% of memory).")
  private @Nullable Long memory;

  @Option(
      names = "--files",
      paramLabel = "DIR",
      description = "The one folder that FILES(...) may read (default: none).")
  private @Nullable Path files;

  static Optional<String> password() {
    return Optional.ofNullable(Strings.emptyToNull(System.getenv(PASSWORD_VARIABLE)));
  }

  boolean isAnyGiven() {
    return data != null || memory != null || files != null;
  }

  Path dataFolder() {
    return Objects.requireNonNullElse(data, DEFAULT_FOLDER);
  }

  NodeConfig toConfig() {
    if (files != null && !Files.isDirectory(files)) {
      throw new SheafException(
          ErrorCode.NOT_FOUND, "--files names " + files + ", which is not a folder");
    }
    // In a container, this is the container's limit.
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return NodeConfig.of(dataFolder())
        .withMemory(budgetWithin(memory == null ? machine / 10 * 6 : memory))
        .withFilesFolder(files);
  }

  private static long budgetWithin(long memory) {
    return Math.max(memory - JVM_BYTES, Math.min(memory, LEAST_CUT_BUDGET));
  }
}
