package dev.sheaf.server.node;

import com.google.common.collect.Sets;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.information.Census;
import dev.sheaf.server.information.NodeFacts;
import dev.sheaf.server.statement.RunningStatements;
import dev.sheaf.server.vitals.Measure;
import dev.sheaf.server.vitals.Vitals;
import dev.sheaf.server.write.CurrentCatalog;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Reads the measures that the parts of a node keep for themselves.
final class Gauges {
  /// A census is used for this many times as long as it took, so that it costs little at any size.
  private static final int CENSUS_LIFE = 200;

  private final CurrentCatalog catalog;
  private final NodeFacts facts;
  private @Nullable Census census;
  private long staleAtNanos;

  Gauges(CurrentCatalog catalog, NodeFacts facts) {
    this.catalog = catalog;
    this.facts = facts;
  }

  void addTo(Vitals vitals, MemoryBudget budget, RunningStatements running, Path folder) {
    vitals.follow(Measure.RUNNING, () -> running.count(/* queued= */ false));
    vitals.follow(Measure.QUEUED, () -> running.count(/* queued= */ true));
    vitals.follow(Measure.MEMORY_LIMIT, budget::limit);
    vitals.follow(Measure.MEMORY_COMMITTED, budget::committed);
    vitals.follow(Measure.MEMORY_CACHED, () -> Math.max(0, budget.used() - budget.committed()));
    vitals.follow(Measure.BUFFERED_BYTES, () -> catalog.get().bufferedBytes());
    vitals.follow(Measure.DISK_FREE, folder.toFile()::getUsableSpace);
    vitals.follow(Measure.STORED_BYTES, () -> census().bytes());
    vitals.follow(Measure.TABLETS, () -> census().tablets());
    vitals.follow(Measure.MOST_ROWSETS, () -> census().mostRowsets());
    vitals.follow(Measure.REPLICAS_OK, () -> census().ok());
    vitals.follow(Measure.REPLICAS_CLONING, () -> census().cloning());
    vitals.follow(Measure.REPLICAS_DEAD, () -> census().dead());
    vitals.follow(Measure.NODES, () -> members().size());
    vitals.follow(Measure.NODES_UP, () -> members().stream().filter(facts.nodes()::isUp).count());
  }

  private Set<UUID> members() {
    return Sets.union(catalog.get().cluster().members().keySet(), Set.of(facts.node()));
  }

  private synchronized Census census() {
    long start = System.nanoTime();
    if (census == null || start - staleAtNanos >= 0) {
      census = Census.of(catalog.get(), facts);
      // A short one may have been slow only for loading classes.
      long life =
          Math.min(
              CENSUS_LIFE * (System.nanoTime() - start),
              census.tablets() * TimeUnit.MILLISECONDS.toNanos(1));
      staleAtNanos = System.nanoTime() + life;
    }
    return census;
  }
}
