package dev.sheaf.server.node;

import java.nio.file.Path;
import java.util.List;

/// The result of verifying every file of a stopped node.
///
/// @param problems one sentence for each file that is damaged or missing
public record FolderCheck(int tables, int segments, long rows, long bytes, List<String> problems) {

  /// Reads the whole folder, and changes nothing in it.
  ///
  /// @throws FolderInUseException if a node is running on it
  public static FolderCheck run(Path dataFolder) {
    throw new UnsupportedOperationException();
  }
}
