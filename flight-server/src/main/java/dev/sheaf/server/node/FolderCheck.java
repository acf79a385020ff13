package dev.sheaf.server.node;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.upkeep.Reconciler;
import dev.sheaf.server.write.CurrentCatalog;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentOptions;
import dev.sheaf.store.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// The result of verifying every file of a stopped node.
///
/// @param problems one sentence for each file that is damaged or missing
public record FolderCheck(int tables, int segments, long rows, long bytes, List<String> problems) {

  /// Reads the whole folder, and changes nothing in it. What a crash leaves, and the next start
  /// clears away, is no problem.
  ///
  /// @throws FolderInUseException if a node is running on it
  public static FolderCheck run(Path dataFolder) {
    try (DataFolder folder = DataFolder.openForReading(dataFolder);
        MemoryBudget budget = new MemoryBudget(NodeConfig.of(dataFolder).memoryBytes());
        SegmentStore store = new SegmentStore(folder.segments(), budget, SegmentOptions.DEFAULT)) {
      CurrentCatalog catalog = new CurrentCatalog();
      UUID node;
      try {
        node = folder.readIdentity();
        folder.log().replay(catalog);
        // A member of a cluster may be given a write's files before it hears of the write.
        if (folder.roster().read().isEmpty()) {
          Reconciler.checkLogCovers(store, catalog.get());
        }
      } catch (SheafException e) {
        // Without the whole log there is no telling which segments there should be.
        return new FolderCheck(0, 0, 0, 0, List.of(e.getMessage()));
      }
      return verifySegments(catalog.get(), node, store);
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  private static FolderCheck verifySegments(Catalog catalog, UUID node, SegmentStore store) {
    List<TableState> tables = catalog.namedTables().toList();
    List<SegmentInfo> segments =
        catalog
            .segments()
            .filter(
                each ->
                    !catalog.cluster().exists()
                        || catalog.cluster().holdersOf(each.id()).contains(node))
            .toList();
    return new FolderCheck(
        tables.size(),
        segments.size(),
        tables.stream().mapToLong(TableState::rows).sum(),
        segments.stream().mapToLong(SegmentInfo::bytes).sum(),
        segments.parallelStream().flatMap(segment -> problemOf(segment, store).stream()).toList());
  }

  private static Optional<String> problemOf(SegmentInfo segment, SegmentStore store) {
    try {
      store.verify(segment);
      return Optional.empty();
    } catch (SheafException e) {
      return Optional.of(e.getMessage());
    }
  }
}
