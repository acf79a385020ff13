package dev.sheaf.server.node;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// How a node is to run.
///
/// @param memoryBytes the one budget of its queries, loads and caches
/// @param filesFolder the one folder that `FILES(…)` may read, or null for none
public record NodeConfig(
    Path dataFolder, long memoryBytes, int threads, @Nullable Path filesFolder) {

  /// A node with every core, a share of the memory, and no files folder.
  public static NodeConfig of(Path dataFolder) {
    Runtime runtime = Runtime.getRuntime();
    return new NodeConfig(dataFolder, runtime.maxMemory(), runtime.availableProcessors(), null);
  }

  public NodeConfig withMemory(long bytes) {
    return new NodeConfig(dataFolder, bytes, threads, filesFolder);
  }

  public NodeConfig withThreads(int count) {
    return new NodeConfig(dataFolder, memoryBytes, count, filesFolder);
  }

  public NodeConfig withFilesFolder(@Nullable Path folder) {
    return new NodeConfig(dataFolder, memoryBytes, threads, folder);
  }
}
