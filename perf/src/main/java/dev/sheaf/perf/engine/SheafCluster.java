package dev.sheaf.perf.engine;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.server.access.ClusterSecret;
import dev.sheaf.server.access.Secrets;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Servers in processes of their own, on the loopback interface, that have joined each other.
public final class SheafCluster implements AutoCloseable {
  private static final Path STATUS = Path.of("/proc/self/status");

  private final List<FlightConnection> nodes = new ArrayList<>();

  private SheafCluster() {}

  /// Starts afresh on whatever the folder holds.
  ///
  /// @param limits those of each node
  /// @param pinned whether each node is bound to a core of its own, which needs Linux's `taskset`
  public static SheafCluster start(
      SheafEngine sheaf, int size, Engine.Limits limits, boolean pinned, Path folder)
      throws IOException {
    List<Integer> cores = pinned ? allowedCores() : List.of();
    checkArgument(!pinned || cores.size() >= size, "%s nodes need as many cores", size);
    Path secretFile = Files.createDirectories(folder).resolve("secret");
    if (!Files.exists(secretFile)) {
      Files.writeString(secretFile, Secrets.randomText());
    }
    String secret = ClusterSecret.VARIABLE + "=" + Files.readString(secretFile);
    SheafCluster cluster = new SheafCluster();
    try {
      for (int node = 0; node < size; node++) {
        List<String> launcher = new ArrayList<>(List.of("env", secret));
        launcher.addAll(pinned ? List.of("taskset", "-c", cores.get(node).toString()) : List.of());
        launcher.addAll(sheaf.launcher());
        List<String> options = new ArrayList<>(sheaf.serverOptions());
        options.addAll(node == 0 ? List.of() : List.of("--join", cluster.first().url().toString()));
        cluster.nodes.add(
            new SheafEngine(launcher, sheaf.jvmOptions(), options)
                .start(folder.resolve("node" + node), limits));
      }
      return cluster;
    } catch (IOException | RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  public FlightConnection first() {
    return nodes.getFirst();
  }

  public List<ProcessHandle> processes() {
    return nodes.stream().map(FlightConnection::process).toList();
  }

  @Override
  public void close() {
    nodes.reversed().forEach(FlightConnection::close);
  }

  private static List<Integer> allowedCores() throws IOException {
    String line =
        Files.readAllLines(STATUS).stream()
            .filter(each -> each.startsWith("Cpus_allowed:"))
            .findFirst()
            .orElseThrow();
    BigInteger mask =
        new BigInteger(line.substring(line.indexOf(':') + 1).strip().replace(",", ""), 16);
    return IntStream.range(0, mask.bitLength()).filter(mask::testBit).boxed().toList();
  }
}
