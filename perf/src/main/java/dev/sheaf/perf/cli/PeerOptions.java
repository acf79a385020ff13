package dev.sheaf.perf.cli;

import dev.sheaf.perf.engine.Engine;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/// Which peers take part in a run.
final class PeerOptions {
  @Option(
      names = "--peers",
      paramLabel = "NAME",
      split = ",",
      defaultValue = "clickhouse,duckdb",
      description = "The peers to run beside, where the benchmark has them.")
  private List<Peer> chosen = List.of();

  /// Those of the chosen peers that are `able` to run a benchmark.
  List<Engine> among(Set<Peer> able) {
    return able.stream().filter(chosen::contains).sorted().map(Peer::engine).toList();
  }
}
