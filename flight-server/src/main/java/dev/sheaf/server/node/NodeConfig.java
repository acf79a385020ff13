package dev.sheaf.server.node;

import com.sun.management.OperatingSystemMXBean;
import dev.sheaf.server.log.LogOptions;
import dev.sheaf.server.write.WriteOptions;
import dev.sheaf.store.segment.SegmentOptions;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/// How a node is to run.
///
/// @param memoryBytes the one budget of its queries, loads and caches
/// @param filesFolder the one folder that `FILES(…)` may read and write, or null for none
public record NodeConfig(
    Path dataFolder,
    long memoryBytes,
    int threads,
    @Nullable Path filesFolder,
    SegmentOptions segments,
    WriteOptions writes,
    LogOptions log,
    InstantSource clock) {

  /// A node with every core, half of the machine's or the container's memory, and no files folder.
  public static NodeConfig of(Path dataFolder) {
    return new NodeConfig(
        dataFolder,
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 2,
        Runtime.getRuntime().availableProcessors(),
        null,
        SegmentOptions.DEFAULT,
        WriteOptions.DEFAULT,
        LogOptions.DEFAULT,
        InstantSource.system());
  }

  public NodeConfig withMemory(long bytes) {
    return new NodeConfig(dataFolder, bytes, threads, filesFolder, segments, writes, log, clock);
  }

  public NodeConfig withThreads(int count) {
    return new NodeConfig(
        dataFolder, memoryBytes, count, filesFolder, segments, writes, log, clock);
  }

  public NodeConfig withFilesFolder(@Nullable Path folder) {
    return new NodeConfig(dataFolder, memoryBytes, threads, folder, segments, writes, log, clock);
  }

  public NodeConfig withSegments(SegmentOptions options) {
    return new NodeConfig(
        dataFolder, memoryBytes, threads, filesFolder, options, writes, log, clock);
  }

  public NodeConfig withWrites(WriteOptions options) {
    return new NodeConfig(
        dataFolder, memoryBytes, threads, filesFolder, segments, options, log, clock);
  }

  public NodeConfig withLog(LogOptions options) {
    return new NodeConfig(
        dataFolder, memoryBytes, threads, filesFolder, segments, writes, options, clock);
  }

  public NodeConfig withClock(InstantSource source) {
    return new NodeConfig(
        dataFolder, memoryBytes, threads, filesFolder, segments, writes, log, source);
  }
}
